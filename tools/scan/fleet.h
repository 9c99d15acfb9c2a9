// Says which cluster each file of a repository belongs to.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>
#include "policy/engine.h"
#include "scan/sources.h"
#include "survey/report.h"

namespace clustermark {

struct Fleet {
  // The position of the policy for files that belong to no cluster. Its id is empty.
  static constexpr std::size_t kNoCluster = 0;

  // Every file belongs to the policy's cluster.
  static Fleet OfOne(const Policy& policy, std::size_t files);
  // Each file belongs to the nearest cluster that the sources describe, or that the config gives
  // its path to. Nothing if they name none. Small files are kept, to be read again.
  static std::optional<Fleet> NamedIn(std::span<Source> sources, const Policy& common,
                                      const std::string& config_file);

  // For a fleet of one whose id nobody gave: sets `doubt` if a file in a folder above one of the
  // paths names another cluster.
  void CompareWithFolders(std::span<const std::string> paths);

  // Once all is judged: adds these errors, each id, and what became of each exemption.
  void NoteIn(Report& report) const;

  // One for each id.
  std::vector<Policy> policies;
  // For each source, the position of its policy.
  std::vector<std::size_t> cluster_of;
  // The files named the clusters, and no flag or login did.
  bool is_named_by_files = false;
  std::vector<Diagnostic> errors;
  // Why the id may not be the files' own. While there is one, no id may be written to them.
  std::string doubt;
};

}  // namespace clustermark
