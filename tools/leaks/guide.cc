#include "leaks/guide.h"
#include <ranges>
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

Printout Listing(const Platform& platform, const Cluster& cluster) {
  const std::string commands = WithId(platform.listing, cluster);
  Printout text;
  for (const std::string_view command : Split(commands, '\n')) text.Line("  {}", command);
  return text;
}

}  // namespace

Printout DestroyGuide(const Cluster& cluster) {
  Printout text;
  for (const Platform& platform : Platforms()) {
    if (!cluster.platform.empty() && cluster.platform != platform.name) continue;
    if (!text.text().empty()) text.Line("");
    text.Line("On {}, destroy matches {}.", platform.name,
              WithId(platform.destroy_matches, cluster));
    for (const auto& [noun, place] : cluster.scope) {
      text.Line("The cluster's {} is {}.", noun, Quote(place));
    }
    if (platform.listing.empty()) continue;
    text.Line("List what is there, and {}:",
              IsReadable(platform.name) ? "give the files to `clustermark leaks --inventory`"
                                        : "compare it with `oc get machines,nodes,pv -A`");
    text += Listing(platform, cluster);
  }
  return text;
}

Printout ReadableListings(const Cluster& cluster) {
  Printout text;
  for (const Platform& platform : Platforms()) {
    if (IsReadable(cluster.platform) ? cluster.platform == platform.name
                                     : IsReadable(platform.name)) {
      text += Listing(platform, cluster);
    }
  }
  return text;
}

}  // namespace clustermark
