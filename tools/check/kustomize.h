// What a repository's kustomizations do with its files, and what its overlays render to.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>
#include "check/file_check.h"

namespace clustermark {

bool HasKustomizationName(std::string_view path);

// All paths are full ones.
class Kustomizations {
 public:
  // Reads those among the sources, and those above each file that was named.
  explicit Kustomizations(std::span<const Source> sources);

  Role RoleOf(const Source& source) const;

  // The positions of the kustomizations among the sources that no other uses for the same cluster.
  std::vector<std::size_t> Overlays(std::span<const std::size_t> cluster_of);
  // The files that an overlay reads, its own and its patches first. From now on they have the role
  // kRenderedElsewhere.
  std::vector<std::string> TakeInputs(const Source& overlay);

 private:
  struct Kustomization {
    std::string file;
    std::optional<std::size_t> source_index;
    bool is_component = false;
    // It changes its resources, and does not only gather them.
    bool edits = false;
    std::vector<std::string> patches;
    // The other files that it reads, and folders.
    std::vector<std::string> inputs;
  };

  static Kustomization Read(const Source& source);
  // Null if the path is no folder that has one.
  const Kustomization* In(const std::string& path);
  void AddInputs(const Kustomization& user, Ids& entered, std::vector<std::string>& files);

  // By folder.
  std::map<std::string, std::optional<Kustomization>, std::less<>> known_;
  std::map<std::string, Role, std::less<>> roles_;
};

// With the first of kustomize, kubectl and oc that is installed.
Result<std::string> RenderOverlay(const Source& overlay);

// Points the findings of a rendered overlay at the lines of its inputs that hold their values, and
// the rest at its kustomization.
void PointAtSources(Report& rendered, std::span<const std::string> inputs);

}  // namespace clustermark
