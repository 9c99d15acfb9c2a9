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

constexpr std::string_view kBigEndianMark = "\xFE\xFF";
constexpr std::string_view kLittleEndianMark = "\xFF\xFE";

bool IsAscii(char c) { return static_cast<unsigned char>(c) < 0x80; }

}  // namespace

OriginalBytes::OriginalBytes(std::string_view bytes, std::string_view text)
    : bytes_(bytes),
      text_(text),
      unit_size_(bytes.starts_with(kBigEndianMark) || bytes.starts_with(kLittleEndianMark) ? 2
                                                                                           : 1) {}

std::size_t OriginalBytes::Find(std::size_t offset) {
  const std::size_t low = bytes_.starts_with(kBigEndianMark) ? 1 : 0;
  const auto is_ascii_unit = [&] {
    return IsAscii(bytes_[in_bytes_ + low]) &&
           (unit_size_ == 1 || bytes_[in_bytes_ + 1 - low] == 0);
  };
  while (true) {
    while (in_bytes_ + unit_size_ <= bytes_.size() && !is_ascii_unit()) in_bytes_ += unit_size_;
    while (in_text_ < offset && !IsAscii(text_[in_text_])) ++in_text_;
    if (in_text_ >= offset) return std::min(in_bytes_, bytes_.size());
    ++in_text_;
    in_bytes_ += unit_size_;
  }
}

std::string OriginalBytes::Encode(std::string_view ascii) const {
  if (unit_size_ == 1) return std::string(ascii);
  std::string units;
  for (const char c : ascii)
    units += bytes_.starts_with(kBigEndianMark) ? std::string{'\0', c} : std::string{c, '\0'};
  return units;
}

std::optional<std::string> ToUtf8(std::string_view bytes) {
  const auto without_marks = [](const std::string& text) { return ToUtf8(text).value_or(text); };
  if (bytes.starts_with(kBigEndianMark)) return without_marks(FromUtf16(bytes.substr(2), 0));
  if (bytes.starts_with(kLittleEndianMark)) return without_marks(FromUtf16(bytes.substr(2), 1));
  if (!simdjson::validate_utf8(bytes))
    return without_marks(JsonTree::parse(DumpJson(bytes)).get<std::string>());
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
