#include "check/label_repair.h"
#include <algorithm>
#include "base/text.h"

namespace clustermark {
namespace {

// An anchor before the value, whose aliases would carry a change to fields that are no labels.
bool FeedsOtherFields(std::string_view before_value, std::string_view text) {
  const std::size_t sign = before_value.find('&');
  if (sign == std::string_view::npos) return false;
  const std::string_view name = before_value.substr(sign + 1);
  const std::string alias = fmt::format("*{}", name.substr(0, name.find_first_of(" \t\r\n")));
  // An alias comes after its anchor, in the same document.
  text.remove_prefix(before_value.data() - text.data());
  text = text.substr(0, text.find("\n---"));
  for (auto at = text.find(alias); at != std::string_view::npos; at = text.find(alias, at + 1)) {
    const std::size_t next = at + alias.size();
    if (next < text.size() && !std::string_view(" \t\r\n,]}").contains(text[next])) continue;
    const std::size_t colon = text.find_last_not_of(" :\"'", at - 1);
    const std::string_view key = text.substr(0, colon + 1);
    if (!key.ends_with("cluster-api-cluster") && !key.ends_with("clusterName")) return true;
  }
  return false;
}

// Where the value is in its field's text, which ends with it or with its closing quote.
std::size_t FindValue(std::string_view field, std::string_view value) {
  const std::size_t at = field.rfind(value);
  if (at == std::string_view::npos ||
      !IsOneOf(Trim(field.substr(at + value.size())), {"", "'", "\""}))
    return std::string_view::npos;
  // Not the end of an alias's name.
  return at == 0 || std::string_view(" \t\r\n'\"").contains(field[at - 1]) ? at
                                                                           : std::string_view::npos;
}

// The text that is replaced must be found again in the file's own encoding.
bool IsPlainAtBothEnds(std::string_view value) {
  const auto is_ascii = [](unsigned char c) { return c < 0x80; };
  return is_ascii(value.front()) && is_ascii(value.back()) && !value.contains('\n');
}

}  // namespace

void PlanLabelRepairs(Document& document, const FieldPath& at, std::string_view text,
                      const OldIds& ids, bool is_wrapped, Judged& judged,
                      std::vector<Substitution>& substitutions) {
  for (Entry& entry : judged.entries) {
    const std::string& wrong = entry.finding.wrong_id;
    if (entry.finding.rule != "cluster-id" || wrong.empty()) continue;
    if (IsPlaceholder(wrong)) {
      entry.notes.emplace_back("It looks like a placeholder, which `fix` leaves.");
      continue;
    }
    if (is_wrapped && ids.IsAnothers(wrong)) {
      entry.notes.emplace_back(
          "That is another cluster's. If this is delivered to it, move the file to its folder.");
      continue;
    }
    const auto [start, end] = document.ExtentOf(at / entry.finding.field);
    const std::string_view field = text.substr(start, end - start);
    const std::size_t offset = FindValue(field, wrong);
    if (offset != std::string_view::npos && IsPlainAtBothEnds(wrong) &&
        !FeedsOtherFields(field.substr(0, offset), text)) {
      substitutions.emplace_back(start + offset, wrong, ids.id());
    }
  }
}

}  // namespace clustermark
