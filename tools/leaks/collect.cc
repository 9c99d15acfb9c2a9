#include "leaks/collect.h"
#include "leaks/cloud.h"
#include "system/files.h"
#include "system/threads.h"

namespace clustermark {
namespace {

// Each is a Python process of about 100 MB, which mostly waits for the cloud.
constexpr std::size_t kProgramsAtOnce = 6;

}  // namespace

Result<std::vector<std::string>> Collect(
    const Cluster& cluster, const std::filesystem::path& folder,
    const std::function<void(std::size_t done, std::size_t total)>& on_progress) {
  const Cloud* const cloud = FindCloud(cluster.platform);
  if (!cloud && !cluster.platform.empty())
    return Fail("--collect cannot list {}; `clustermark leaks` prints the commands that do",
                cluster.platform);
  // The tool's own default may be another region or project, where all would seem gone.
  if (!cloud || cluster.scope.empty())
    return Fail(
        "--collect needs the cluster's platform and its region or project; give its Infrastructure "
        "or metadata.json with --infrastructure");
  if (const auto ready = EnsureFolder(folder); !ready)
    return Fail("--collect {}: {}", folder.native(), ready.error());

  const std::vector<Listing> listings = cloud->Listings(cluster);
  std::vector<Result<std::string>> texts(listings.size());
  std::mutex mutex;
  std::size_t done = 0;
  on_progress(0, listings.size());
  ParallelFor(listings.size(), kProgramsAtOnce, [&](std::size_t i) {
    const Program& program = listings[i].program;
    texts[i] =
        RunToEnd(program)
            .transform_error([&](const std::string& cause) {
              return fmt::format("{} {}; is it installed?", program.arguments.front(), cause);
            })
            .and_then(
                [&](ProgramOutput output) { return cloud->Accept(listings[i], std::move(output)); })
            .transform_error([&](const std::string& cause) {
              return fmt::format("`{}` failed: {}", listings[i].Command(), cause);
            });
    const std::scoped_lock lock(mutex);
    on_progress(++done, listings.size());
  });
  if (std::ranges::none_of(texts, &Result<std::string>::has_value))
    return Fail("nothing was collected: {}", texts.front().error());

  std::vector<std::string> paths;
  for (const auto& [listing, text] : std::views::zip(listings, texts)) {
    const std::string failure = folder / fmt::format("{}.failed.json", listing.name);
    const std::string& path = paths.emplace_back(
        text ? (folder / fmt::format("{}.json", listing.name)).native() : failure);
    const auto saved = WriteFile(
        path, text ? *text : DumpJson({{kCollectFailure, text.error()}}) + "\n", kPrivateFile);
    if (!saved) return Fail("{}: {}", path, saved.error());
    std::error_code ignored;
    if (text) std::filesystem::remove(failure, ignored);
  }
  return paths;
}

}  // namespace clustermark
