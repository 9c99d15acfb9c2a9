#include "leaks/guide.h"

#include <ranges>

#include <fmt/ranges.h>

#include "base/text.h"
#include "platform/platform.h"

namespace clustermark {
namespace {

bool IsReadable(std::string_view platform) { return platform == "AWS" || platform == "GCP"; }

std::string Replace(std::string_view text, std::string_view old, const std::string& by) {
  return text | std::views::split(old) | std::views::join_with(by) | std::ranges::to<std::string>();
}

std::string WithId(std::string_view text, const Cluster& cluster) {
  std::string where;
  for (const auto& [noun, place] : cluster.scope)
    where = fmt::format("--{} {} ", noun, ShellWord(place));
  return Replace(Replace(text, "<id>", cluster.id), "<where>", where);
}

std::string Listing(const Platform& platform, const Cluster& cluster) {
  const std::string commands = WithId(platform.listing, cluster);
  return fmt::format("  {}\n", fmt::join(Split(commands, '\n'), "\n  "));
}

}  // namespace

std::string DestroyGuide(const Cluster& cluster) {
  std::string text;
  for (const Platform& platform : Platforms()) {
    if (!cluster.platform.empty() && cluster.platform != platform.name) continue;
    text += fmt::format("{}On {}, destroy matches {}.\n", text.empty() ? "" : "\n", platform.name,
                        WithId(platform.destroy_matches, cluster));
    for (const auto& [noun, place] : cluster.scope) {
      text += fmt::format("The cluster's {} is {}.\n", noun, Quote(place));
    }
    if (platform.listing.empty()) continue;
    text += IsReadable(platform.name)
                ? "List what is there, and give the files to `clustermark leaks --inventory`:\n"
                : "List what is there, and compare it with `oc get machines,nodes,pv -A`:\n";
    text += Listing(platform, cluster);
  }
  return text;
}

std::string ReadableListings(const Cluster& cluster) {
  std::string text;
  for (const Platform& platform : Platforms()) {
    if (IsReadable(cluster.platform) ? cluster.platform == platform.name
                                     : IsReadable(platform.name)) {
      text += Listing(platform, cluster);
    }
  }
  return text;
}

}  // namespace clustermark
