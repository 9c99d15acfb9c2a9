// Checks all the files of a repository, each by its own cluster. An old id that one file's label
// shows is looked for in all of that cluster's files.
#pragma once

#include <vector>
#include "check/file_check.h"
#include "check/kustomize.h"
#include "scan/fleet.h"

namespace clustermark {

class Repository {
 public:
  Repository(std::vector<Source> sources, Fleet fleet, CheckOptions options);
  // The clusters' old ids borrow its list of the live ones.
  Repository(const Repository&) = delete;
  Repository& operator=(const Repository&) = delete;

  // One for each source. It is called once.
  std::vector<CheckedFile> Check();
  // After Check: as if the source had this text.
  CheckedFile CheckText(std::size_t index, const std::string& text) const;
  // Takes the files' reports.
  Report Summarize(std::span<CheckedFile> files) const;

  const Fleet& fleet() const { return fleet_; }
  std::span<const Source> sources() const { return sources_; }
  const Policy& PolicyOf(std::size_t index) const {
    return fleet_.policies[fleet_.cluster_of[index]];
  }
  const OldIds& OldIdsOf(std::size_t index) const {
    return clusters_[fleet_.cluster_of[index]].old_ids;
  }

 private:
  struct ClusterState {
    OldIds old_ids;
    Ids unclaimed;
  };

  // Adds what each renders to as a source. Gives the inputs of each.
  std::vector<std::vector<std::string>> RenderOverlays();
  CheckedFile CheckSource(std::size_t index) const;
  void LearnOldIds(std::span<const CheckedFile> files);
  void NoteOtherClustersIds(std::size_t index, CheckedFile& file) const;

  std::vector<Source> sources_;
  Fleet fleet_;
  CheckOptions options_;
  Kustomizations kustomizations_;
  // The sources from here on are rendered overlays.
  std::size_t first_rendered_;
  std::vector<std::string> live_;
  // In the order of the fleet's policies.
  std::vector<ClusterState> clusters_;
  PathNames path_names_;
};

}  // namespace clustermark
