#include "cli/target_flags.h"

#include "cli/identity_flags.h"

namespace clustermark {

void TargetFlags::Define(Flags& flags) {
  flags.Add({"OBJECT", "", "KIND/NAME, as kubectl takes it", true}, reference);
  flags.Add({"NAME", "", "The name, if OBJECT is only the kind"}, name);
  flags.Add({"-n,--namespace", "NAME", "The object's namespace"}, name_space);
  DefineKubeFlags(flags, kube);
}

Result<TargetFlags::Found> TargetFlags::Find() const {
  const auto client = KubeClient::Connect(kube);
  if (!client) return Propagate(client);
  auto discovery = Discover(**client);
  if (!discovery) return std::unexpected(discovery.error().message);
  auto target = FindTarget(**client, *discovery, name.empty() ? reference : reference + "/" + name,
                           name_space);
  if (!target) return Propagate(target);
  return Found{*client, std::move(*discovery), std::move(*target)};
}

}  // namespace clustermark
