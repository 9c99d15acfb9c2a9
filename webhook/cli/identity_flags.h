// The flags that say which cluster to judge against, and by which config.
#pragma once

#include <memory>
#include <string>

#include "cli/command.h"
#include "kube/client.h"
#include "manifest/sources.h"
#include "policy/engine.h"

namespace clustermark {

void DefineKubeFlags(Flags& flags, KubeFlags& kube);

class IdentityFlags {
 public:
  void Define(Flags& flags);

  // Whether the command line gives the id, so that no cluster need be asked.
  bool IsGiven() const { return !name_.empty() || !file_.empty(); }
  // With `allow_none`, a cluster that has no id gives an empty one.
  Result<Cluster> FindCluster(bool allow_none = false);
  // Unless the id is given, the dump's own Infrastructure comes before the live cluster's.
  Result<Policy> FindPolicy(std::span<Source> dump = {});
  // For a command that reads the live cluster. Without --config, the installed one applies.
  Result<Policy> FindLivePolicy();
  // Connects on first use.
  Result<std::shared_ptr<KubeClient>> Client();

  KubeFlags kube;
  std::string config_file;

 private:
  Result<Cluster> AskCluster(bool allow_none);
  // Applies --platform, and checks the id.
  Result<Cluster> Complete(Cluster cluster) const;

  std::string name_;
  std::string platform_;
  std::string file_;
  std::shared_ptr<KubeClient> client_;
};

}  // namespace clustermark
