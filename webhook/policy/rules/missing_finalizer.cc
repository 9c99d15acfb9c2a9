// Objects whose deletion would not wait for their clean-up.
#include "base/text.h"
#include "policy/rules.h"

namespace clustermark {
namespace {

void CheckMissingFinalizer(const Subject& subject, const AddFinding& add) {
  for (const Edit& edit : subject.existing.missing) {
    // The Machine controller withholds its finalizer from an invalid Machine on purpose.
    if (!edit.IsFinalizer() || edit.kind == EditKind::kControllerFinalizer) continue;
    Emit(add, {.field = edit.Target(),
               .problem = "lacks " + Quote(edit.value),
               .consequence = "Deleting it now would skip its clean-up.",
               .remedy = edit.kind == EditKind::kTeardown
                             ? "Run `clustermark doctor`: the server should have added it."
                             : "Check that its controller runs, which adds it."});
  }
}

}  // namespace

Rule MissingFinalizerRule() {
  return {.id = "missing-finalizer",
          .summary = "Existing objects should carry their owner's finalizer",
          .scopes = kExisting,
          .reads = {"metadata.finalizers"},
          .check = CheckMissingFinalizer};
}

}  // namespace clustermark
