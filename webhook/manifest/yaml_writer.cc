#include "manifest/yaml_writer.h"

#include <algorithm>

#include <yaml-cpp/emitter.h>

#include "manifest/yaml_scalar.h"

namespace clustermark {
namespace {

// yaml-cpp would leave `yes`, `0644` and `<<` bare. It still quotes whatever this lets through and
// the syntax does not.
bool MayBeBare(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) || std::string_view(" ./:=@_+-").contains(static_cast<char>(c));
  };
  return !text.empty() && (std::isalpha(static_cast<unsigned char>(text[0])) || text[0] == '/') &&
         std::ranges::all_of(text, is_plain) && !ResolvePlainScalar(text);
}

void WriteText(std::string_view text, YAML::Emitter& out) {
  // Escaping all but ASCII covers the characters that YAML 1.1 takes for line breaks.
  if (!MayBeBare(text)) out << YAML::DoubleQuoted << YAML::EscapeNonAscii;
  out << std::string(text);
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
    const std::vector<Json> items = value.Items();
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
