// The flags that say which cluster to judge against, and by which config.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "cli/command.h"
#include "kube/client.h"
#include "policy/engine.h"
#include "scan/dump.h"
#include "scan/fleet.h"
#include "scan/sources.h"

namespace clustermark {

void DefineKubeFlags(Flags& flags, KubeFlags& kube);
// Applies the value of --platform, if there is one.
Result<Cluster> WithPlatform(Cluster cluster, std::string_view flag);

void DefineOldIds(Flags& flags, std::vector<std::string>& old_ids);
// Refuses the cluster's present id.
Result<Ids> ReadOldIds(const std::vector<std::string>& flag, std::string_view id);

class IdentityFlags {
 public:
  void Define(Flags& flags);

  // Whether the command line gives the id, so that no cluster need be asked.
  bool IsGiven() const { return !name_.empty() || !file_.empty(); }
  // Or names the cluster to ask.
  bool NamesCluster() const {
    return IsGiven() || !kube.kubeconfig.empty() || !kube.context.empty();
  }
  // With `allow_none`, a cluster that has no id gives an empty one.
  Result<Cluster> FindCluster(bool allow_none = false);
  // For manifests, which belong to no cluster yet.
  Result<Policy> FindPolicy();
  // For a repository. Unless a flag names a cluster, its files may each have their own.
  Result<Fleet> FindFleet(std::span<Source> sources, std::span<const std::string> paths);
  // These are for objects that exist, and refuse an id that is not their cluster's own. A dump
  // without an id takes the live cluster's only with --kubeconfig or --context.
  Result<Policy> FindDumpPolicy(std::span<Source> dump);
  Result<Cluster> FindLiveCluster();
  // Without --config, the installed one applies.
  Result<Policy> FindLivePolicy();

  // After any of the above: where the id came from, and whether the objects' cluster has it too.
  const std::string& source() const { return source_; }
  bool is_confirmed() const { return is_confirmed_; }
  Result<std::optional<Config>> GivenConfig() const;
  // Connects on first use.
  Result<std::shared_ptr<KubeClient>> Client();

  KubeFlags kube;
  std::string config_file;

 private:
  Result<Cluster> AskCluster(bool allow_none);
  Result<Cluster> AgreeWith(const SourcedCluster& own);
  Result<Policy> WithConfig(const Result<Cluster>& cluster) const;
  // Applies --platform, and checks the id.
  Result<Cluster> Complete(Cluster cluster) const;

  std::string name_;
  std::string platform_;
  std::string file_;
  std::shared_ptr<KubeClient> client_;
  std::string source_;
  bool is_confirmed_ = false;
};

}  // namespace clustermark
