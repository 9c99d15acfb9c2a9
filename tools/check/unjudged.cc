// Says so when an object that is skipped could be mistaken for one that was checked.
#include <algorithm>
#include <cctype>
#include "base/text.h"
#include "check/objects.h"

namespace clustermark {
namespace {

// A reference to a Machine kind has a name beside its kind; an object has metadata or a spec.
bool IsJudgedObject(Json value) {
  return value["kind"].IsString() && Object(value).kind() != Kind::kOther &&
         (value["metadata"].IsObject() || value["spec"].IsObject());
}

// As in an ACM Policy's object-templates-raw, or a ConfigMap.
bool IsJudgedObjectAsText(std::string_view text) {
  return text.contains("apiVersion: machine.openshift.io/") && text.contains("metadata:");
}

std::string Letters(std::string_view text) {
  std::string letters = Lowercase(text);
  std::erase_if(letters, [](unsigned char c) { return std::isalpha(c) == 0; });
  return letters;
}

bool HoldsAny(Json value) {
  if (value.IsString()) return IsJudgedObjectAsText(value.Text());
  return IsJudgedObject(value) || std::ranges::any_of(value.Items(), HoldsAny) ||
         std::ranges::any_of(value.Members(), HoldsAny, &Json::Member::value);
}

void NoteNested(const ScannedDocument& scanned, const Field& field, const Object& wrapper) {
  if (!HoldsAny(field.value)) return;
  if (field.value.IsString() || IsJudgedObject(field.value)) {
    const std::string_view kind = field.value["kind"].Text();
    scanned.AddUnchecked(
        field.path,
        fmt::format("the {} inside {} is not checked; check what it renders to",
                    kind.empty() ? "manifest" : kind,
                    wrapper.kind_name().empty() ? "this document" : wrapper.Describe()));
    return;
  }
  for (const Field& item : field.Items()) NoteNested(scanned, item, wrapper);
  for (const auto& [key, value] : field.value.Members()) {
    NoteNested(scanned, {value, field.path / key}, wrapper);
  }
}

}  // namespace

void ReportUnjudged(const ScannedDocument& scanned, const Object& object, const FieldPath& at) {
  const Json root = object.root().value;
  const auto named = std::ranges::find(JudgedKinds(), object.kind_name(), &JudgedKind::name);
  // No such kind is in the core group, so the apiVersion is absent or cut short.
  if (named != JudgedKinds().end() && object.group().empty() && root["metadata"].IsObject()) {
    scanned.AddError(at / "apiVersion",
                     fmt::format("the {}'s apiVersion is {}, not {}/VERSION", named->name,
                                 root["apiVersion"].Describe(), named->group));
    return;
  }
  for (const JudgedKind& kind : JudgedKinds()) {
    if (kind.group != object.group() || kind.name == object.kind_name() ||
        Letters(kind.name) != Letters(object.kind_name())) {
      continue;
    }
    scanned.AddError(at / "kind",
                     fmt::format("kind is {}, not {}", Quote(object.kind_name()), kind.name));
    return;
  }
  for (const auto& [key, value] : root.Members()) NoteNested(scanned, {value, at / key}, object);
}

}  // namespace clustermark
