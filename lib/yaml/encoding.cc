#include "yaml/encoding.h"
#include <simdjson.h>
#include <locale>
#include "json/tree.h"

namespace clustermark {
namespace {

std::string FromUtf16(std::string_view bytes, std::size_t high_byte) {
  std::u16string units;
  for (const auto pair : bytes.substr(0, bytes.size() / 2 * 2) | std::views::chunk(2)) {
    const auto at = [&](std::size_t i) { return static_cast<unsigned char>(pair.data()[i]); };
    units += static_cast<char16_t>(at(high_byte) << 8U | at(1 - high_byte));
  }
  const auto& converter =
      std::use_facet<std::codecvt<char16_t, char, std::mbstate_t>>(std::locale::classic());
  std::string text(3 * units.size(), '\0');
  const char16_t* const end = units.data() + units.size();
  const char16_t* next = units.data();
  char* written = text.data();
  for (std::mbstate_t state{}; next != end;) {
    converter.out(state, next, end, next, written, text.data() + text.size(), written);
    // It stops at half of a surrogate pair.
    if (next != end) units[next - units.data()] = u'\uFFFD';
  }
  text.resize(written - text.data());
  return text;
}

}  // namespace

std::optional<std::string> ToUtf8(std::string_view bytes) {
  if (bytes.starts_with("\xFE\xFF")) return FromUtf16(bytes.substr(2), 0);
  if (bytes.starts_with("\xFF\xFE")) return FromUtf16(bytes.substr(2), 1);
  if (!simdjson::validate_utf8(bytes)) return JsonTree::parse(DumpJson(bytes)).get<std::string>();
  // kubectl reads each document afresh, so files that were joined may each have a mark.
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  if (!bytes.contains(kMark)) return std::nullopt;
  std::string text;
  for (const auto part : std::views::split(bytes, kMark)) {
    text.append(text.empty() || text.ends_with('\n') ? "" : kMark).append(part.begin(), part.end());
  }
  return text.size() < bytes.size() ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace clustermark
