// kustomize does not say where a value came from, so it is looked for in the overlay's inputs.
#include <algorithm>
#include "base/text.h"
#include "check/kustomize.h"
#include "check/wrappers.h"
#include "scan/objects.h"
#include "system/files.h"
#include "yaml/document.h"

namespace clustermark {
namespace {

// How likely a place is to be the origin. Among equals the first wins, which is the overlay's.
enum class Match { kNone, kText, kField, kNameInPart, kExact };

struct Wanted {
  const Judged* object;
  Entry* entry;
  Match match = Match::kNone;
  std::string file;

  const Finding& finding() const { return entry->finding; }
  std::string_view value() const {
    return finding().wrong_id.empty() ? finding().value : finding().wrong_id;
  }
};

// The field at the pointer from there, if it holds the value in its key or below it.
std::optional<FieldPath> Holding(Field field, std::span<const FieldPath::Step> steps,
                                 std::string_view value) {
  for (const FieldPath::Step& step : steps) {
    if (const auto* const key = std::get_if<std::string>(&step)) {
      field = field[*key];
      continue;
    }
    auto items = field.Items() | std::views::drop(std::get<std::size_t>(step));
    if (items.empty()) return std::nullopt;
    field = *items.begin();
  }
  if (field.value.IsMissing()) return std::nullopt;
  const bool holds = field.value.Dump().contains(value) || field.path.Pointer().contains(value);
  return holds ? std::optional(field.path) : std::nullopt;
}

std::pair<Match, std::optional<FieldPath>> MatchIn(const Object& object, const FieldPath& at,
                                                   const Wanted& wanted) {
  const Field root{object.root().value, at};
  const FieldPath& field = wanted.finding().field;
  if (IsPatchOperation(root.value)) {
    const std::string_view target = root.value["path"].Text();
    if (!(field.Pointer() + "/").starts_with(fmt::format("{}/", target))) return {};
    const std::vector<FieldPath::Step> steps = field.Steps();
    return {Match::kExact,
            Holding(root["value"], std::span(steps).subspan(std::ranges::count(target, '/')),
                    wanted.value())};
  }
  if (object.kind_name() != wanted.object->kind) return {};
  Match match = wanted.object->name.contains(object.Name()) ? Match::kNameInPart : Match::kField;
  if (wanted.object->name == object.Name()) match = Match::kExact;
  if (match <= wanted.match) return {};
  return {match, Holding(root, field.Steps(), wanted.value())};
}

void SearchDocument(Document& document, const std::string& file, std::span<Wanted> all) {
  const auto search = [&](const Object& object, const FieldPath& at) {
    ForEachWrapped(object, at, file, [&](const Field& field, Wrapped form) {
      if (form != Wrapped::kPatchText || !field.value.Text().contains('\n')) return;
      std::ignore =
          document.ForEachEmbedded(field.path, std::string(field.value.Text()),
                                   [&](Document& patch) { SearchDocument(patch, "", all); });
    });
    for (Wanted& wanted : all) {
      if (wanted.match == Match::kExact) continue;
      const auto [match, path] = MatchIn(object, at, wanted);
      if (!path) continue;
      wanted.match = match;
      wanted.file.clear();
      wanted.entry->position = document.Locate(*path);
      wanted.entry->source_line = document.LineAt(wanted.entry->position);
    }
  };
  ForEachObject(document.root(), "", search, [](const FieldPath&, const std::string&) {});
}

void SearchFile(const std::string& file, std::span<Wanted> all) {
  const std::string text = Source{.path = file}.Read().value_or("");
  std::ignore =
      ForEachDocument(text, [&](Document& document) { SearchDocument(document, file, all); });
  Lines lines(text);
  for (Wanted& wanted : all) {
    // A value such as `true` is in many an unrelated line.
    const bool is_id = !wanted.finding().wrong_id.empty() || wanted.finding().rule == "stale-id";
    const std::size_t at =
        is_id && wanted.match == Match::kNone ? text.find(wanted.value()) : std::string::npos;
    if (at != std::string::npos) {
      wanted.match = Match::kText;
      wanted.entry->position = lines.PositionOf(at);
      wanted.entry->source_line = lines.Shown(wanted.entry->position.line);
    }
    if (wanted.match != Match::kNone && wanted.file.empty()) wanted.file = file;
  }
}

}  // namespace

void PointAtSources(Report& rendered, std::span<const std::string> inputs) {
  std::vector<Wanted> all;
  for (Judged& object : rendered.judged) {
    for (Entry& entry : object.entries) {
      entry.position = {};
      entry.source_line.clear();
      // They name lines of the rendered text.
      entry.notes.clear();
      all.emplace_back(&object, &entry);
    }
  }
  for (const std::string& input : inputs) {
    if (!all.empty()) SearchFile(FromWorkingFolder(input), all);
  }
  // An object's findings may now be in several files.
  std::vector<Judged> placed;
  auto next = all.begin();
  for (const Judged& object : rendered.judged) {
    const std::size_t first = placed.size();
    placed.push_back(object);
    placed.back().entries.clear();
    for (; next != all.end() && next->object == &object; ++next) {
      const std::string& file = next->file.empty() ? object.file : next->file;
      if (placed.back().file != file && !placed.back().entries.empty()) {
        placed.push_back({object.api_version, object.kind, object.name_space, object.name});
      }
      placed.back().file = file;
      placed.back().is_checked = object.is_checked && placed.size() == first + 1;
      placed.back().entries.push_back(*next->entry);
    }
  }
  rendered.judged = std::move(placed);
  for (auto* const list : {&rendered.errors, &rendered.unchecked}) {
    for (Diagnostic& diagnostic : *list) diagnostic.position = {};
  }
}

}  // namespace clustermark
