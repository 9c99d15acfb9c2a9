#include "check/templating.h"
#include <algorithm>
#include <cctype>
#include "base/text.h"

namespace clustermark {
namespace {

std::string_view FirstWord(std::string_view text) {
  const auto is_in_word = [](unsigned char c) { return c == '_' || std::isalnum(c); };
  const std::string_view rest = text.substr(text.starts_with('$') ? 1 : 0);
  return {text.begin(), std::ranges::find_if_not(rest, is_in_word)};
}

// Takes the text up to the next pair of delimiters, and the text between them. With no pair, takes
// all the text and gives nothing for the second.
std::pair<std::string_view, std::optional<std::string_view>> TakeAction(std::string_view& text,
                                                                        std::string_view open,
                                                                        std::string_view close) {
  const std::size_t start = text.find(open);
  std::size_t end =
      start == std::string_view::npos ? std::string_view::npos : text.find(close, start);
  // The hub's expression can be inside the managed cluster's.
  while (end != std::string_view::npos && end > start + 5 && text.substr(0, end).ends_with("hub") &&
         !text.substr(start).starts_with("{{hub") && !text.substr(start).starts_with("{{- hub")) {
    end = text.find(close, end + close.size());
  }
  if (end == std::string_view::npos) return {std::exchange(text, {}), std::nullopt};
  const std::string_view all = std::exchange(text, text.substr(end + close.size()));
  return {all.substr(0, start), all.substr(start + open.size(), end - start - open.size())};
}

}  // namespace

TemplateMask::Meaning TemplateMask::ValueOf(std::string_view expression) const {
  // On the hub, the Infrastructure is the hub's own; and a ConfigMap may hold anything.
  if ((FirstWord(expression) == "hub" && expression.contains("lookup")) ||
      expression.contains("fromConfigMap") || expression.contains("fromSecret") ||
      expression.contains("\"ConfigMap\"")) {
    return Meaning::kUnknown;
  }
  if (expression.contains("infrastructureName")) return Meaning::kId;
  bool is_fact = expression.contains("\"Infrastructure\"");
  for (auto at = expression.find('$'); at != std::string_view::npos;
       at = expression.find('$', at + 1)) {
    const auto variable = variables_.find(FirstWord(expression.substr(at)));
    if (variable == variables_.end()) continue;
    if (variable->second == Meaning::kId) return Meaning::kId;
    is_fact = is_fact || variable->second == Meaning::kFact;
  }
  return is_fact ? Meaning::kFact : Meaning::kUnknown;
}

TemplateMask::Meaning TemplateMask::Read(std::string_view action) {
  action = Trim(action.substr(action.starts_with('-') ? 1 : 0));
  const bool is_hub = FirstWord(action) == "hub";
  const std::string_view code = Trim(action.substr(is_hub ? 3 : 0));
  const std::string_view word = FirstWord(code);
  if (code.starts_with("/*")) return Meaning::kNothing;
  if (IsOneOf(word, {"if", "else", "end", "range", "with", "define", "break", "continue"}))
    return Meaning::kControl;
  const std::string_view rest = Trim(code.substr(word.size()));
  if (!word.starts_with('$') || !(rest.starts_with(":=") || rest.starts_with('=')))
    return ValueOf(action);
  const Meaning value = is_hub ? Meaning::kUnknown : ValueOf(rest);
  // A later assignment may or may not run.
  Meaning& known = variables_[std::string(word)];
  known = rest.starts_with(":=") || known == value ? value : Meaning::kUnknown;
  return Meaning::kNothing;
}

std::string_view TemplateMask::StandIn(Meaning meaning) const {
  if (meaning == Meaning::kNothing) return "";
  if (meaning == Meaning::kId) return id_;
  return meaning == Meaning::kFact ? kLookedUp : kComputed;
}

std::string TemplateMask::OfText(std::string_view text) {
  std::string masked;
  std::uint32_t line = 1;
  bool starts_line = true;
  while (!text.empty()) {
    const auto [literal, action] = TakeAction(text, "{{", "}}");
    masked += literal;
    if (!action) break;
    line += std::ranges::count(literal, '\n');
    const std::size_t last = literal.find_last_not_of(" \t");
    if (last != std::string_view::npos) starts_line = literal[last] == '\n';
    const std::size_t next = text.find_first_not_of(" \t");
    const bool ends_line = next == std::string_view::npos || text[next] == '\n';

    const Meaning meaning = Read(*action);
    const bool is_block = ends_line && (meaning == Meaning::kFact || meaning == Meaning::kUnknown);
    if (starts_line && (meaning == Meaning::kControl || is_block)) {
      structural_lines.push_back(line);
      adds_lines = adds_lines || is_block;
    } else if (meaning != Meaning::kNothing) {
      masked += StandIn(meaning);
      starts_line = false;
    }
    if (!action->contains('\n')) continue;
    const auto breaks = std::ranges::count(*action, '\n');
    masked.append(breaks, '\n').append(action->size() - action->rfind('\n') + 1, ' ');
    line += breaks;
  }
  return masked;
}

std::string TemplateMask::OfString(std::string_view text, bool has_parameters) {
  const bool trims = text.contains("{{-") || text.contains("-}}");
  std::string masked;
  while (!text.empty()) {
    const auto [literal, action] =
        has_parameters ? TakeAction(text, "${", "}") : TakeAction(text, "{{", "}}");
    masked += literal;
    if (action) masked += has_parameters ? kComputed : StandIn(Read(*action));
  }
  return trims ? std::string(Trim(masked)) : masked;
}

JsonTree TemplateMask::OfObject(Json value, bool has_parameters) {
  if (value.IsString()) return OfString(value.Text(), has_parameters);
  if (value.IsArray()) {
    JsonTree::array_t list;
    for (const Json item : value.Items()) list.push_back(OfObject(item, has_parameters));
    return list;
  }
  if (!value.IsObject()) return ToTree(value);
  JsonTree::object_t map;
  for (const auto& [key, member] : value.Members()) {
    std::string masked_key = OfString(key, has_parameters);
    map.emplace_back(std::move(masked_key), OfObject(member, has_parameters));
  }
  return map;
}

}  // namespace clustermark
