// A manifest that was written for another cloud. Admission leaves this to OpenShift's own webhook.
#include "base/text.h"
#include "policy/rules.h"

namespace clustermark {
namespace {

void CheckWrongPlatform(const Subject& subject, const AddFinding& add) {
  if (subject.cluster.platform.empty()) return;
  const Cluster unknown;
  const Platform& written_for = PlatformOf(subject.object, unknown);
  if (!written_for.HasMachineController() || &written_for == &subject.platform) return;
  const Field kind = subject.object.ProviderSpec()["kind"];
  Emit(add, {.field = kind.path,
             .value = std::string(kind.value.Text()),
             .problem = fmt::format("is {}, which is for {}, but this cluster's platform is {}",
                                    kind.value.Describe(), written_for.name, subject.platform.name),
             .consequence = "This cluster cannot make an instance from it.",
             .remedy = "Move the file to its own cluster, or rewrite the providerSpec."});
}

}  // namespace

Rule WrongPlatformRule() {
  return {.id = "wrong-platform",
          .summary = "A providerSpec must be of the cluster's platform",
          .scopes = kFiles,
          .reads = {"spec.providerSpec", "spec.template"},
          .check = CheckWrongPlatform};
}

}  // namespace clustermark
