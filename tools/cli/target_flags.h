// The flags of the commands that act on one object of any cluster.
#pragma once

#include <memory>
#include <string>
#include "cli/command.h"
#include "explain/target.h"
#include "kube/client.h"

namespace clustermark {

struct TargetFlags {
  struct Found {
    std::shared_ptr<KubeClient> client;
    Discovery discovery;
    Target target;
  };

  void Define(Flags& flags);
  Result<Found> Find() const;

  KubeFlags kube;
  std::string reference;
  std::string name;
  std::string name_space;
};

}  // namespace clustermark
