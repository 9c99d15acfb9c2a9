// Deletions that a finalizer has held for too long.
#include <fmt/ranges.h>
#include "base/text.h"
#include "policy/rules.h"

namespace clustermark {
namespace {

void CheckStuckFinalizer(const Subject& subject, const AddFinding& add) {
  const Object& object = subject.object;
  if (!object.IsTerminating()) return;
  const Field stamp = object.root()["metadata"]["deletionTimestamp"];
  const std::optional<Time> deleted_at = ParseTime(stamp.value.Text());
  std::vector<std::string> holders = object.Finalizers().value.Strings();
  if (object.kind_name() == "Namespace")
    holders.append_range(object.root().value["spec"]["finalizers"].Strings());
  if (!deleted_at || *deleted_at > subject.existing.stuck_before || holders.empty()) return;
  const std::string target = Lowercase(object.kind_name()) + (object.group().empty() ? "" : ".") +
                             fmt::format("{}/{}", object.group(), object.Name());
  Emit(add, {.field = stamp.path,
             .problem = fmt::format("is {}, and it is still held by {}", FormatTime(*deleted_at),
                                    fmt::join(holders, ", ")),
             .consequence = object.name_space().empty()
                                ? "It stays until that is cleared."
                                : "It stays until that is cleared, and so would its namespace.",
             .remedy = fmt::format(
                 "Run `clustermark explain {}{}`.", ShellWord(target),
                 object.name_space().empty() ? "" : " -n " + ShellWord(object.name_space()))});
}

}  // namespace

Rule StuckFinalizerRule() {
  return {.id = "stuck-finalizer",
          .summary = "Deletions must finish",
          .scopes = kExisting,
          .reads = {"metadata.deletionTimestamp", "metadata.finalizers", "spec.finalizers"},
          .check = CheckStuckFinalizer};
}

}  // namespace clustermark
