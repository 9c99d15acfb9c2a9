#include "base/text.h"
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>
#include <openssl/evp.h>
#include <algorithm>
#include <cctype>
#include <ranges>
#include "base/owned.h"

namespace clustermark {
namespace {

// The longest label key: a 253-character prefix, a slash and a 63-character name.
constexpr std::size_t kLongestQuote = 317;

bool IsPlain(char c) { return c >= ' ' && c <= '~'; }

const unsigned char* Bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

}  // namespace

std::string Printable(std::string_view text) {
  if (std::ranges::all_of(text, IsPlain)) return std::string(text);
  // fmt's debug form also escapes quotes and backslashes, so it sees only the runs between them.
  std::string printable;
  for (const auto* run = text.begin(); run != text.end();) {
    const auto* const odd = std::find_if_not(run, text.end(), IsPlain);
    printable.append(run, odd);
    run = std::find_if(odd, text.end(), IsPlain);
    const std::string escaped = fmt::format("{:?}", std::string_view(odd, run));
    printable.append(escaped, 1, escaped.size() - 2);
  }
  return printable;
}

std::string Quote(std::string_view text) {
  const std::string_view shown = text.substr(0, kLongestQuote);
  const char* const cut = shown.size() < text.size() ? "..." : "";
  const auto is_bare = [](char c) { return IsPlain(c) && c != '"' && c != '\\'; };
  return std::ranges::all_of(shown, is_bare) ? fmt::format("\"{}\"{}", shown, cut)
                                             : fmt::format("{:?}{}", shown, cut);
}

std::string Shorten(std::string text, std::size_t size) {
  if (text.size() <= size) return text;
  std::size_t end = size - 3;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) --end;
  return text.substr(0, end) + "...";
}

std::string ShellWord(std::string_view text) {
  const auto is_safe = [](unsigned char c) {
    return std::isalnum(c) || std::string_view("%+,-./:=@_").contains(static_cast<char>(c));
  };
  if (!text.empty() && std::ranges::all_of(text, is_safe)) return std::string(text);
  std::string word = "'";
  for (const char c : Printable(text)) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

std::string Count(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string FirstFew(std::span<const std::string> items, std::size_t most) {
  std::string text = fmt::to_string(fmt::join(items | std::views::take(most), ", "));
  if (items.size() > most) text += fmt::format(" and {} more", items.size() - most);
  return text;
}

std::string Lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, separator)) parts.emplace_back(part);
  return parts;
}

bool MatchesGlob(const std::string& pattern, std::string_view text) {
  return !text.contains('\0') && fnmatch(pattern.c_str(), std::string(text).c_str(), 0) == 0;
}

bool IsName(std::string_view text, std::string_view marks) {
  const auto is_alphanumeric = [](unsigned char c) { return std::isalnum(c) != 0; };
  return !text.empty() && is_alphanumeric(text.front()) && is_alphanumeric(text.back()) &&
         std::ranges::all_of(text, [&](char c) { return is_alphanumeric(c) || marks.contains(c); });
}

std::string EncodeBase64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), Bytes(bytes),
                  static_cast<int>(bytes.size()));
  return text;
}

std::optional<std::string> DecodeBase64(std::string_view text) {
  const Owned<EVP_ENCODE_CTX, EVP_ENCODE_CTX_free> context(EVP_ENCODE_CTX_new());
  std::string bytes(text.size(), '\0');
  auto* const out = reinterpret_cast<unsigned char*>(bytes.data());
  int body = 0;
  int tail = 0;
  EVP_DecodeInit(context.get());
  if (EVP_DecodeUpdate(context.get(), out, &body, Bytes(text), static_cast<int>(text.size())) < 0 ||
      EVP_DecodeFinal(context.get(), out + body, &tail) < 0) {
    return std::nullopt;
  }
  bytes.resize(body + tail);
  return bytes;
}

std::string PercentEncode(std::string_view text) {
  std::string encoded;
  for (const unsigned char c : text) {
    if (std::isalnum(c) || c == '-' || c == '.' || c == '_' || c == '~') {
      encoded += static_cast<char>(c);
    } else {
      encoded += fmt::format("%{:02X}", c);
    }
  }
  return encoded;
}

}  // namespace clustermark
