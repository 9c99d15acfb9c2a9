// Settings that make an instance or a disk survive its deletion.

#include "policy/rules.h"

namespace clustermark {

namespace {

void CheckDestroyBlocker(const Subject& subject, const AddFinding& add) {
  for (const Platform::Blocker& blocker : subject.platform.blockers) {
    subject.object.ProviderSpec().Select(blocker.field, [&](const Field& field) {
      if (!blocker.blocks(field.value)) return;
      // No value: `autoDelete: false` and an absent autoDelete are the same violation.
      Finding* const finding = add(Severity::kWarn, field.path, "");
      if (!finding) return;
      finding->problem = fmt::format("is {}, not {}", field.value.Describe(), blocker.wanted);
      finding->consequence = blocker.consequence;
      finding->remedy = subject.live && subject.object.kind() == Kind::kMachine
                            ? "Change it in the cloud, or replace the Machine."
                            : fmt::format("Set it to {}, unless that is intended.", blocker.wanted);
    });
  }
}

}  // namespace

Rule DestroyBlockerRule() {
  return {.id = "destroy-blocker",
          .summary = "Instances and disks must go when they are deleted",
          .scopes = kAnyObject,
          .reads = {"spec.providerSpec", "spec.template"},
          .check = CheckDestroyBlocker};
}

}  // namespace clustermark
