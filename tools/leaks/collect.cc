#include "leaks/collect.h"
#include "leaks/cloud.h"
#include "system/files.h"
#include "system/threads.h"

namespace clustermark {
namespace {

// Each is a Python process of about 100 MB, which mostly waits for the cloud.
constexpr std::size_t kProgramsAtOnce = 6;

Result<std::string> Call(const Cloud& cloud, const Listing& listing) {
  return RunToEnd(listing.program)
      .transform_error([&](const std::string& cause) {
        return fmt::format("{} {}; is it installed?", listing.program.arguments.front(), cause);
      })
      .and_then([&](ProgramOutput output) { return cloud.Accept(listing, std::move(output)); })
      .transform_error([&](const std::string& cause) {
        return fmt::format("`{}` failed: {}", listing.Command(), cause);
      });
}

// The outputs follow one another, as the shell's `>>` would leave them.
Result<std::string> CallForEach(const Cloud& cloud, const Listing& listing,
                                const Listing::Each& each, const Result<std::string>& earlier) {
  JsonDocument document;
  const auto root = earlier.and_then([&](const std::string& text) { return document.Parse(text); });
  if (!root) return Fail("`{}` needs {}.json", listing.Command(), each.listing);
  const std::vector<std::string> items = each.items_of(*root);
  std::vector<Result<std::string>> texts(items.size());
  ParallelFor(items.size(), kProgramsAtOnce, [&](std::size_t i) {
    Listing one{listing.name, listing.group, listing.program};
    one.program.arguments.insert(one.program.arguments.end(), {"--", items[i]});
    texts[i] = Call(cloud, one);
  });
  std::string all = items.empty() ? "[]\n" : "";
  for (const Result<std::string>& text : texts) {
    if (!text) return text;
    all += *text;
  }
  return all;
}

// In the order of the listings.
std::vector<Result<std::string>> CallAll(const Cloud& cloud, std::span<const Listing> listings,
                                         const CollectProgress& on_progress) {
  std::vector<Result<std::string>> texts(listings.size());
  std::mutex mutex;
  std::size_t done = 0;
  on_progress(0, listings.size());
  ParallelFor(listings.size(), kProgramsAtOnce, [&](std::size_t i) {
    if (listings[i].each) return;
    texts[i] = Call(cloud, listings[i]);
    const std::scoped_lock lock(mutex);
    on_progress(++done, listings.size());
  });
  for (auto&& [listing, text] : std::views::zip(listings, texts)) {
    const std::optional<Listing::Each>& each = listing.each;
    if (!each) continue;
    const auto earlier = std::ranges::find(listings, each->listing, &Listing::name);
    text = CallForEach(cloud, listing, *each, texts.at(earlier - listings.begin()));
    on_progress(++done, listings.size());
  }
  return texts;
}

std::string RecordOf(const Cloud& cloud, const Cluster& cluster) {
  JsonTree place = JsonTree::object();
  for (const std::string_view key : cloud.traits().places) {
    if (const auto value = cluster.destroy.Setting(key); !value.empty()) place[key] = value;
  }
  return DumpJson({{kCollectRecord, {{"platform", cloud.platform()}, {"place", place}}}}) + "\n";
}

}  // namespace

Result<std::vector<std::string>> Collect(const Cluster& cluster,
                                         const std::filesystem::path& folder,
                                         const CollectProgress& on_progress) {
  const Cloud* const cloud = FindCloud(cluster.platform);
  if (!cloud && !cluster.platform.empty()) return FailUnread(cluster.platform);
  // The tool's own default may be another region or project, where all would seem gone.
  if (!cloud || !cloud->KnowsPlace(cluster))
    return Fail(
        "--collect needs the cluster's platform and its region or project; give its Infrastructure "
        "or metadata.json with --infrastructure");
  if (const auto ready = EnsureFolder(folder); !ready)
    return Fail("--collect {}: {}", folder.native(), ready.error());

  std::vector<Listing> listings = cloud->Listings(cluster);
  std::erase_if(listings, std::not_fn(&Listing::IsCollected));
  std::vector<Result<std::string>> texts = CallAll(*cloud, listings, on_progress);
  if (std::ranges::none_of(texts, &Result<std::string>::has_value))
    return Fail("nothing was collected: {}", texts.front().error());
  listings.push_back({"collected"});
  texts.emplace_back(RecordOf(*cloud, cluster));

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
