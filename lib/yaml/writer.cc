#include "yaml/writer.h"
#include <yaml-cpp/emitter.h>
#include <algorithm>
#include <cctype>
#include "yaml/scalar.h"

namespace clustermark {
namespace {

// Stricter than yaml-cpp, which would leave `yes`, `0644` and `<<` bare.
bool MayBeBare(std::string_view text) {
  // A longer key needs YAML's explicit form.
  constexpr std::size_t kLongestKey = 1000;
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) || std::string_view(" ./:=@_+-").contains(static_cast<char>(c));
  };
  return !text.empty() && text.size() <= kLongestKey &&
         (std::isalpha(static_cast<unsigned char>(text[0])) || text[0] == '/') &&
         std::ranges::all_of(text, is_plain) && !text.contains(": ") && !text.ends_with(':') &&
         !text.ends_with(' ') && !ResolvePlainScalar(text);
}

void WriteText(std::string_view text, YAML::Emitter& out) {
  if (MayBeBare(text)) {
    out << std::string(text);
  } else {
    // Escaping all but ASCII covers the characters that YAML 1.1 takes for line breaks.
    out << YAML::DoubleQuoted << YAML::EscapeNonAscii << std::string(text);
  }
}

void Write(Json value, YAML::Emitter& out) {
  if (value.IsObject()) {
    const std::vector<Json::Member> members = value.Members();
    out << (members.empty() ? YAML::Flow : YAML::Block) << YAML::BeginMap;
    for (const auto& [key, member] : members) {
      WriteText(key, out);
      Write(member, out);
    }
    out << YAML::EndMap;
  } else if (value.IsArray()) {
    const JsonItems items = value.Items();
    out << (items.empty() ? YAML::Flow : YAML::Block) << YAML::BeginSeq;
    for (const Json item : items) Write(item, out);
    out << YAML::EndSeq;
  } else if (value.IsString()) {
    WriteText(value.Text(), out);
  } else if (value.IsUnset()) {
    out << YAML::Null;
  } else {
    out << value.Dump();
  }
}

}  // namespace

std::string ToYaml(Json value) {
  YAML::Emitter out;
  out.SetNullFormat(YAML::LowerNull);
  Write(value, out);
  return std::string(out.c_str(), out.size()) + "\n";
}

}  // namespace clustermark
