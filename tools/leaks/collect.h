// Runs the cloud's own command line, with the user's own login, and saves its listings. Every call
// only reads.
#pragma once

#include <filesystem>
#include <functional>
#include "model/cluster.h"

namespace clustermark {

// The one key of the file that stands for a listing that failed, so that no later run passes
// without it.
inline constexpr std::string_view kCollectFailure = "clustermarkCollectFailure";
// The one key of collected.json, which says where the listings beside it were made.
inline constexpr std::string_view kCollectRecord = "clustermarkCollected";

using CollectProgress = std::function<void(std::size_t done, std::size_t total)>;

// Gives the paths of the files that it wrote. A failed call leaves an earlier listing as it was,
// beside NAME.failed.json. If every call fails, nothing is written.
Result<std::vector<std::string>> Collect(const Cluster& cluster,
                                         const std::filesystem::path& folder,
                                         const CollectProgress& on_progress);

}  // namespace clustermark
