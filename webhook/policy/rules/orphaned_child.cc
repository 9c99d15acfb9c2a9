// Children whose owner label names a parent that is gone.
#include "base/object_name.h"
#include "policy/rules.h"

namespace clustermark {
namespace {

void CheckOrphanedChild(const Subject& subject, const AddFinding& add) {
  const Collection* const parent = subject.existing.absent_parent;
  if (!parent || subject.object.IsTerminating()) return;
  const Field label = subject.object.Labels()[subject.existing.owner_label];
  Emit(add, {.field = label.path,
             .problem =
                 fmt::format("names {}, which does not exist",
                             DescribeObject(parent->kind, parent->name_space, label.value.Text())),
             .consequence = "Nothing will ever delete it, or what it holds in the cloud.",
             .remedy = "Delete it, unless it was kept on purpose."});
}

}  // namespace

Rule OrphanedChildRule() {
  return {.id = "orphaned-child",
          .summary = "Children must go with their parent",
          .scopes = kExisting,
          .reads = {"metadata.deletionTimestamp", "metadata.labels"},
          .check = CheckOrphanedChild};
}

}  // namespace clustermark
