// Settings that make an instance or a disk survive its deletion.
#include "policy/rules/checks.h"

namespace clustermark {

std::vector<Finding> CheckDestroyBlocker(const Subject& subject) {
  if (subject.platform.blockers.empty()) return {};
  std::vector<Finding> findings;
  const Field provider_spec = subject.object.ProviderSpec();
  for (const Platform::Blocker& blocker : subject.platform.blockers) {
    for (const Field& field : provider_spec.Select(blocker.field)) {
      if (!blocker.blocks(field.value)) continue;
      // No value: `autoDelete: false` and an absent autoDelete are the same violation.
      findings.push_back({
          .field = field.path,
          .problem = fmt::format("is {}, not {}", field.value.Describe(), blocker.wanted),
          .consequence = std::string(blocker.consequence),
          .remedy = subject.live && subject.object.kind() == Kind::kMachine
                        ? "Change it in the cloud, or replace the Machine."
                        : fmt::format("Set it to {}, unless that is intended.", blocker.wanted),
      });
    }
  }
  return findings;
}

}  // namespace clustermark
