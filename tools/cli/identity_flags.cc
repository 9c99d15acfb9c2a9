#include "cli/identity_flags.h"

#include <ranges>

#include <fmt/ranges.h>

#include "base/text.h"
#include "cli/output.h"
#include "install/installation.h"
#include "platform/platform.h"
#include "settings/settings_files.h"
#include "survey/identity.h"

namespace clustermark {
namespace {

constexpr std::string_view kHowToGiveId =
    "Give the id with --infrastructure-name ID or --infrastructure FILE";

std::string SourceName(const KubeClient& client) { return "the cluster at " + client.server(); }

}  // namespace

void DefineKubeFlags(Flags& flags, KubeFlags& kube) {
  flags.Add({"--kubeconfig", "FILE", "The kubeconfig, in place of KUBECONFIG or the default"},
            kube.kubeconfig);
  flags.Add({"--context", "NAME", "The kubeconfig's context"}, kube.context);
}

Result<Cluster> WithPlatform(Cluster cluster, std::string_view flag) {
  if (flag.empty()) return cluster;
  const Platform* const platform = FindPlatform(flag);
  if (!platform) {
    return Fail("--platform is {}; expected one of {}", Quote(flag),
                fmt::join(Platforms() | std::views::transform(&Platform::name), ", "));
  }
  if (!cluster.platform.empty() && cluster.platform != platform->name) {
    return Fail("--platform is {}, but the cluster's is {}", platform->name, cluster.platform);
  }
  cluster.platform = platform->name;
  return cluster;
}

void DefineOldIds(Flags& flags, std::vector<std::string>& old_ids) {
  flags.Add({"--old-id", "ID", "An earlier id that no label shows; may be repeated"}, old_ids);
}

Result<Ids> ReadOldIds(const std::vector<std::string>& flag, std::string_view id) {
  for (const std::string& old : flag) {
    if (!ValidateClusterId(old)) return Fail("--old-id is {}, which is no id", Quote(old));
    if (old == id) return Fail("--old-id is {}, which is the cluster's present id", Quote(old));
  }
  return Ids(std::from_range, flag);
}

void IdentityFlags::Define(Flags& flags) {
  flags.Add({"--infrastructure-name", "ID",
             "The cluster's id; by default from the files read, or else the cluster"},
            name_);
  flags.Add({"--platform", "NAME", "AWS, GCP and so on; by default each providerSpec decides"},
            platform_);
  flags.Add(
      {"--infrastructure", "FILE", "An Infrastructure object, or the installer's metadata.json"},
      file_);
  flags.Add({"--config", "FILE", "Severities, exemptions, edits and teardown"}, config_file);
  DefineKubeFlags(flags, kube);
}

Result<std::shared_ptr<KubeClient>> IdentityFlags::Client() {
  if (client_) return client_;
  return KubeClient::Connect(kube).transform([&](const auto& client) { return client_ = client; });
}

Result<Cluster> IdentityFlags::AskCluster(bool allow_none) {
  const auto client = Client();
  if (!client) {
    // With no cluster in sight there is no id; but a kubeconfig that was named must work.
    if (allow_none && client.error() == kNoKubeconfig) return Cluster();
    return Fail("cannot learn the cluster's id: {}. {}", client.error(), kHowToGiveId);
  }
  source_ = SourceName(**client);
  const auto cluster = FetchCluster(**client);
  if (cluster) return *cluster;
  if (allow_none && cluster.error().NotFound()) return Cluster();
  return Fail("cannot learn the cluster's id: {}. {}", cluster.error().message, kHowToGiveId);
}

Result<Cluster> IdentityFlags::FindCluster(bool allow_none) {
  if (!name_.empty() && !file_.empty()) {
    return Fail("give --infrastructure-name or --infrastructure, not both");
  }
  source_ = name_.empty() ? file_ : "--infrastructure-name";
  Result<Cluster> cluster = Cluster{.id = name_};
  if (name_.empty()) cluster = file_.empty() ? AskCluster(allow_none) : ReadClusterFile(file_);
  if (!cluster || (allow_none && cluster->id.empty())) return cluster;
  return Complete(std::move(*cluster));
}

Result<Cluster> IdentityFlags::Complete(Cluster cluster) const {
  if (cluster.id.empty()) {
    return Fail(
        "the cluster's status.infrastructureName is empty, so destroy could find nothing "
        "by it. If you know the id, give it with --infrastructure-name");
  }
  if (const auto valid = ValidateClusterId(cluster.id); !valid) return Propagate(valid);
  return WithPlatform(std::move(cluster), platform_);
}

Result<Cluster> IdentityFlags::AgreeWith(const SourcedCluster& own) {
  if (own.cluster.id.empty()) return FindCluster();
  is_confirmed_ = true;
  source_ = own.source;
  if (!IsGiven()) return Complete(own.cluster);
  const Result<Cluster> given = FindCluster();
  if (given && given->id != own.cluster.id) {
    return Fail(
        "the id from {} is {}, but that of {} is {}; is the context right, and are the files this "
        "cluster's?",
        source_, Quote(given->id), own.source, Quote(own.cluster.id));
  }
  // A bare id says nothing of the platform, or of where destroy searches.
  return given && file_.empty() ? Complete(own.cluster) : given;
}

Result<Cluster> IdentityFlags::FindLiveCluster() {
  if (!IsGiven())
    return FindCluster().transform([&](Cluster own) {
      is_confirmed_ = true;
      return own;
    });
  const auto client = Client();
  if (!client) return Propagate(client);
  const auto own = FetchCluster(**client);
  if (!own && !own.error().NotFound() && !own.error().Forbidden())
    return std::unexpected(own.error().message);
  return AgreeWith({own.value_or(Cluster()), SourceName(**client)});
}

Result<Policy> IdentityFlags::FindLivePolicy() {
  const auto client = Client();
  if (!client) return Propagate(client);
  const auto installed = FindInstalledConfig(**client);
  if (!installed && !installed.error().NotFound() && !installed.error().Forbidden()) {
    return std::unexpected(installed.error().message);
  }
  Result<Policy> policy = WithConfig(FindLiveCluster());
  if (!policy || !config_file.empty()) return policy;
  if (installed) {
    if (!installed->config) return Propagate(installed->config);
    PrintErrorLine("note: using the config in {}; --config gives another", installed->source);
    policy->config = *installed->config;
  } else if (installed.error().Forbidden()) {
    PrintErrorLine(
        "note: an installed config may not be read, so the defaults apply; see --config");
  }
  return policy;
}

Result<std::optional<Config>> IdentityFlags::GivenConfig() const {
  return config_file.empty() ? Result<std::optional<Config>>() : ReadConfigFile(config_file);
}

Result<Policy> IdentityFlags::WithConfig(const Result<Cluster>& cluster) const {
  const auto config = ReadConfigFile(config_file);
  if (!config) return Propagate(config);
  if (!cluster) return Propagate(cluster);
  return Policy{.cluster = *cluster,
                .config = *config,
                .now = std::chrono::system_clock::now(),
                .id_source = source_};
}

Result<Policy> IdentityFlags::FindPolicy() { return WithConfig(FindCluster()); }

Result<Fleet> IdentityFlags::FindFleet(std::span<Source> sources,
                                       std::span<const std::string> paths) {
  auto policy = WithConfig(Cluster());
  if (!policy) return Propagate(policy);
  if (!NamesCluster()) {
    if (auto fleet = Fleet::NamedIn(sources, *policy, config_file)) {
      for (Policy& each : fleet->policies | std::views::drop(1)) {
        const auto cluster = Complete(each.cluster);
        if (!cluster) return Fail("{}: {}", each.id_source, cluster.error());
        each.cluster = *cluster;
      }
      return std::move(*fleet);
    }
  }
  return FindCluster().transform([&](Cluster cluster) {
    policy->cluster = std::move(cluster);
    policy->id_source = source_;
    Fleet fleet = Fleet::OfOne(*policy, sources.size());
    if (!NamesCluster()) fleet.CompareWithFolders(paths);
    return fleet;
  });
}

Result<Policy> IdentityFlags::FindDumpPolicy(std::span<Source> dump) {
  const auto own = ClusterOfDump(dump, !NamesCluster());
  if (!own) return Propagate(own);
  if (own->cluster.id.empty() && !NamesCluster()) {
    return Fail(
        "the files hold no cluster id, or only a masked one. {}, or name their cluster with "
        "--kubeconfig or --context",
        kHowToGiveId);
  }
  return WithConfig(AgreeWith(*own));
}

}  // namespace clustermark
