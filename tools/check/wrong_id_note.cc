// Finds the other fields that hold a wrong label's value. For a value that is not of the
// installer's shape this is only a hint, since the word may mean something else there.
#include <cctype>
#include <ranges>
#include <set>
#include "base/text.h"
#include "check/objects.h"

namespace clustermark {
namespace {

// A MachineSet has about ten.
constexpr std::size_t kMostFieldsNamed = 20;

// As a whole word, so that the id `a` is not found in every field.
bool Mentions(std::string_view text, std::string_view id) {
  const auto is_word = [&](std::size_t i) {
    return i < text.size() && std::isalnum(static_cast<unsigned char>(text[i]));
  };
  for (auto at = text.find(id); at != std::string_view::npos; at = text.find(id, at + 1)) {
    if (!is_word(at - 1) && !is_word(at + id.size())) return true;
  }
  return false;
}

class Search {
 public:
  Search(std::string_view wrong_id, std::string_view right_id)
      : wrong_id_(wrong_id), right_id_(right_id) {}

  void In(const Field& field) {
    if (IsStale(field.value.Text())) found.push_back(field.path);
    for (const Field& item : field.Items()) In(item);
    for (const auto& [key, value] : field.value.Members()) {
      if (IsStale(key)) {
        found.push_back(field.path / key);
      } else if (value.IsObject() || value.IsArray() || IsStale(value.Text())) {
        In({value, field.path / key});
      }
    }
  }

  std::vector<FieldPath> found;

 private:
  // The wrong id may be the start of the right one: the cluster's name without its suffix.
  bool IsStale(std::string_view text) const {
    return Mentions(text, wrong_id_) &&
           !(right_id_.contains(wrong_id_) && text.contains(right_id_));
  }

  std::string_view wrong_id_;
  std::string_view right_id_;
};

}  // namespace

void NoteWrongId(const ScannedDocument& scanned, const Object& object, const FieldPath& at,
                 const Cluster& cluster, Judged& judged) {
  Entry* last = nullptr;
  std::set<std::string_view> reported;
  for (Entry& entry : judged.entries) {
    reported.insert(entry.finding.field.Pointer());
    if (entry.finding.rule == "cluster-id" && !entry.finding.wrong_id.empty()) last = &entry;
  }
  if (!last) return;
  Search search(last->finding.wrong_id, cluster.id);
  for (const Field& field : {object.NameField(), object.Labels(), object.root()["spec"]}) {
    search.In(field);
  }
  std::erase_if(search.found,
                [&](const FieldPath& path) { return reported.contains(path.Pointer()); });
  if (search.found.empty()) return;

  last->notes.push_back(fmt::format("{} is also in:", Quote(last->finding.wrong_id)));
  for (const FieldPath& path : search.found | std::views::take(kMostFieldsNamed)) {
    last->notes.push_back(
        fmt::format("  {} (line {})", path.ToString(), scanned.document.Locate(at / path).line));
  }
  if (search.found.size() > kMostFieldsNamed) {
    last->notes.push_back(fmt::format("  and {} more", search.found.size() - kMostFieldsNamed));
  }
}

}  // namespace clustermark
