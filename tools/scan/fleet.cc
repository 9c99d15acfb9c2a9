#include "scan/fleet.h"
#include <algorithm>
#include <filesystem>
#include <map>
#include "base/text.h"
#include "platform/infrastructure.h"
#include "scan/objects.h"
#include "scan/scanner.h"
#include "system/files.h"
#include "system/threads.h"
#include "yaml/encoding.h"

namespace clustermark {
namespace {

// Beyond this size, opening a file again costs nothing beside parsing it.
constexpr std::size_t kLargestKept = 16 << 10;

// What one file says of its folder's cluster.
struct Description {
  std::string full_path;
  std::vector<std::pair<Cluster, Position>> clusters;
  // It is meant to name a cluster, but does not. The folder must not pass for its parent's.
  bool is_unusable = false;
  std::string error;
};

constexpr std::array kIdentityNames = {"metadata.json", "infrastructure.json",
                                       "infrastructure.yaml", "infrastructure.yml"};

bool HasIdentityName(std::string_view path) {
  return std::ranges::contains(kIdentityNames, Lowercase(LastSegment(path)));
}

Description Describe(Source& source) {
  Description found{FullPath(source.Name())};
  if (source.is_template || source.is_other) return found;
  source.KeepIfStream();
  auto bytes = source.ReadBytes();
  const bool has_identity_name = HasIdentityName(source.Name());
  if (!bytes) {
    found.is_unusable = has_identity_name;
    return found;
  }
  const std::optional<std::string> decoded = ToUtf8(*bytes);
  const std::string& text = decoded ? *decoded : *bytes;
  if (has_identity_name && Trim(text).empty()) {
    found.is_unusable = true;
    found.error = "this is empty, as a command that failed leaves it; export it again";
  } else if (text.contains("infrastructureName") || text.contains("infraID")) {
    const ReadResult read = ForEachDocument(text, [&](Document& document) {
      const auto consider = [&](const Object& object, const FieldPath& at) {
        auto cluster = ClusterNamedBy(object, source.Name());
        if (!cluster) return;
        const std::string& id = cluster->id;
        if (!ValidateClusterId(id) || IsMaskedId(id) || IsPlaceholder(id)) {
          found.is_unusable = true;
        } else {
          found.clusters.emplace_back(std::move(*cluster), document.Locate(at));
        }
      };
      ForEachObject(document.root(), "", consider, [](const FieldPath&, const std::string&) {});
    });
    if (!read && !read.error().is_template &&
        (has_identity_name || HasMarker(text, std::to_array<std::string_view>(
                                                  {"kind: Infrastructure", "clusterMetadata"})))) {
      found.is_unusable = true;
      found.error = fmt::format("it should name a cluster, but line {} cannot be read: {}",
                                read.error().position.line, read.error().message);
    }
  }
  if (!source.kept && bytes->size() <= kLargestKept) source.kept = std::move(*bytes);
  return found;
}

std::string_view FolderOf(std::string_view path) { return path.substr(0, path.rfind('/')); }

// The id and the file of the nearest description above the path, up to the top of its Git tree.
std::optional<std::pair<std::string, std::string>> DescriptionAbove(
    std::filesystem::path path, std::set<std::filesystem::path>& searched) {
  std::error_code ignored;
  while (!std::filesystem::exists(path / ".git", ignored)) {
    path = path.parent_path();
    if (!searched.insert(path).second) break;
    for (const char* const name : kIdentityNames) {
      Source source{FromWorkingFolder(path / name)};
      if (!std::filesystem::is_regular_file(source.path, ignored)) continue;
      if (const auto clusters = Describe(source).clusters; !clusters.empty())
        return std::pair(clusters.front().first.id, source.path);
    }
  }
  return std::nullopt;
}

class FleetBuilder {
 public:
  explicit FleetBuilder(const Policy& common)
      : fleet{.policies = {common}, .is_named_by_files = true} {
    fleet.policies.front().config.clusters.clear();
  }

  // Gives the position of its policy. Of two descriptions, the one that says more is kept.
  std::size_t Add(const Cluster& cluster, const std::string& source) {
    const auto [entry, is_new] = by_id_.try_emplace(cluster.id, fleet.policies.size());
    if (is_new) fleet.policies.push_back(fleet.policies.front());
    Policy& policy = fleet.policies[entry->second];
    if (is_new || cluster.scope.size() > policy.cluster.scope.size() ||
        (policy.cluster.platform.empty() && !cluster.platform.empty())) {
      policy.cluster = cluster;
      policy.id_source = source;
    }
    return entry->second;
  }

  void AddMapping(const ClusterPaths& mapping, const std::string& config_file) {
    const std::size_t cluster = Add(mapping.cluster, config_file);
    const std::filesystem::path base =
        IsStream(config_file) ? FullPath(".") : FullPath(config_file).parent_path();
    for (const std::string& path : mapping.paths) {
      if (path.find_first_of("*?[") == std::string::npos) {
        mapped_.emplace(FullPath(base / path), cluster);
        continue;
      }
      std::string escaped;
      for (const char c : base.native()) escaped.append(c == '[' ? "[[]" : std::string(1, c));
      globs_.emplace_back(FullPath(std::filesystem::path(escaped) / path), cluster);
    }
  }

  void AddFile(const std::string& file, const Description& description) {
    const std::string folder(FolderOf(description.full_path));
    if (!description.error.empty()) {
      fleet.errors.push_back({file, {}, description.error});
      described_[folder] = {Fleet::kNoCluster, file, true};
    } else if (description.is_unusable) {
      described_.try_emplace(folder, Fleet::kNoCluster, file);
    }
    for (const auto& [cluster, position] : description.clusters) {
      const std::size_t index = Add(cluster, file);
      Described& known = described_.try_emplace(folder, index, file).first->second;
      if (known.is_in_doubt || known.cluster == index) continue;
      if (known.cluster == Fleet::kNoCluster) {
        known = {index, file};
        continue;
      }
      // A hub keeps its spokes' ClusterDeployments side by side, and its config can say so.
      if (!IsMapped(folder)) {
        fleet.errors.push_back(
            {file, position,
             fmt::format("this names the cluster {}, but {} in the same folder names {}; move or "
                         "--exclude one, or give the folder an id under `clusters` in the config",
                         Quote(cluster.id), known.file,
                         Quote(fleet.policies[known.cluster].cluster.id))});
      }
      known = {Fleet::kNoCluster, file, true};
    }
  }

  std::size_t ClusterOf(std::string_view path) const {
    for (const auto& [glob, cluster] : globs_) {
      if (MatchesGlob(glob, path) || MatchesGlob(glob + "/*", path)) return cluster;
    }
    for (;; path = FolderOf(path)) {
      if (const auto found = mapped_.find(path); found != mapped_.end()) return found->second;
      if (const auto found = described_.find(path); found != described_.end())
        return found->second.cluster;
      if (path.empty()) return Fleet::kNoCluster;
    }
  }

  Fleet fleet;

 private:
  struct Described {
    std::size_t cluster;
    std::string file;
    bool is_in_doubt = false;
  };

  bool IsMapped(const std::string& folder) const {
    return mapped_.contains(folder) || std::ranges::any_of(globs_, [&](const auto& glob) {
             return MatchesGlob(glob.first, folder) || MatchesGlob(glob.first, folder + "/");
           });
  }

  std::map<std::string, std::size_t> by_id_;
  // By full path.
  std::map<std::string, Described, std::less<>> described_;
  std::map<std::string, std::size_t, std::less<>> mapped_;
  std::vector<std::pair<std::string, std::size_t>> globs_;
};

}  // namespace

Fleet Fleet::OfOne(const Policy& policy, std::size_t files) {
  return {{Policy{.config = policy.config, .now = policy.now}, policy},
          std::vector<std::size_t>(files, 1)};
}

std::optional<Fleet> Fleet::NamedIn(std::span<Source> sources, const Policy& common,
                                    const std::string& config_file) {
  std::vector<Description> descriptions(sources.size());
  ParallelFor(sources.size(), [&](std::size_t i) { descriptions[i] = Describe(sources[i]); });
  FleetBuilder builder(common);
  for (const ClusterPaths& mapping : common.config.clusters)
    builder.AddMapping(mapping, config_file);
  for (const auto& [source, description] : std::views::zip(sources, descriptions))
    builder.AddFile(source.Name(), description);
  Fleet& fleet = builder.fleet;
  if (fleet.policies.size() == 1 && fleet.errors.empty()) return std::nullopt;
  for (const Description& description : descriptions)
    fleet.cluster_of.push_back(builder.ClusterOf(description.full_path));
  return std::move(fleet);
}

void Fleet::CompareWithFolders(std::span<const std::string> paths) {
  const Policy& policy = policies.back();
  std::set<std::filesystem::path> searched;
  for (const std::string& path : paths) {
    const auto above = IsStream(path) ? std::nullopt : DescriptionAbove(FullPath(path), searched);
    if (!above || above->first == policy.cluster.id) continue;
    doubt = fmt::format(
        "the id from {} is {}, but {} names {}. Add that file to the PATHs, or choose the id with "
        "--infrastructure-name",
        policy.id_source, Quote(policy.cluster.id), above->second, Quote(above->first));
    return;
  }
}

void Fleet::NoteIn(Report& report) const {
  if (!doubt.empty()) report.notes.push_back({.message = doubt});
  report.errors.insert_range(report.errors.begin(), errors);
  for (const Policy& policy : std::span(policies).subspan(1))
    report.clusters.emplace_back(policy.cluster.id, policy.id_source);
  report.NoteExemptions(policies.front());
}

}  // namespace clustermark
