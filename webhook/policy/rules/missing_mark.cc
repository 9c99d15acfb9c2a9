// Objects that predate the webhook, and lack a mark that it would have added.
#include "base/text.h"
#include "policy/rules.h"

namespace clustermark {
namespace {

void CheckMissingMark(const Subject& subject, const AddFinding& add) {
  for (const Edit& edit : subject.existing.missing) {
    if (edit.kind == EditKind::kMetadataMark) {
      Emit(add, {.field = edit.Target(),
                 .problem = "is missing",
                 .consequence = "A search by this cluster's mark would not find it.",
                 .remedy = "Run `clustermark backfill`."});
    } else if (edit.kind == EditKind::kProviderMark && subject.platform.needs_provider_marks) {
      Emit(add, {.field = edit.Target(),
                 .problem = edit.key ? "is missing" : "lacks " + Quote(edit.value),
                 .consequence =
                     "This provider adds no mark of its own, so destroy would miss what it made.",
                 .remedy = "Replace the Machine, or add the mark in the cloud."});
    }
  }
}

}  // namespace

Rule MissingMarkRule() {
  return {.id = "missing-mark",
          .summary = "Existing objects should carry this cluster's mark",
          .scopes = kExisting,
          .reads = {"metadata.labels", "spec.providerSpec"},
          .check = CheckMissingMark};
}

}  // namespace clustermark
