#include "leaks/guide.h"
#include "leaks/cloud.h"

namespace clustermark {
namespace {

std::string WithId(std::string_view text, const Cluster& cluster) {
  return text | std::views::split(std::string_view("<id>")) | std::views::join_with(cluster.id) |
         std::ranges::to<std::string>();
}

Printout CommandLines(const Cloud& cloud, const Cluster& cluster) {
  Printout text;
  for (const Listing& listing : cloud.Listings(cluster)) {
    const bool has_blank = listing.each && listing.each->placeholder != cluster.id;
    text.Line("  {}{}", listing.Command(), has_blank ? "  # once for each" : "");
  }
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
    for (const auto& [noun, place] : cluster.scope)
      text.Line("The cluster's {} is {}.", noun, Quote(place));
    if (const Cloud* const cloud = FindCloud(platform.name)) {
      text.Line(
          "Run `clustermark leaks --collect DIR`, or run these and give the files to "
          "--inventory:") += CommandLines(*cloud, cluster);
    } else if (!platform.listing.empty()) {
      text.Line("List what is there, and compare it with `oc get machines,nodes,pv -A`:");
      const std::string commands = WithId(platform.listing, cluster);
      for (const std::string_view command : Split(commands, '\n')) text.Line("  {}", command);
    }
  }
  return text;
}

Printout ReadableListings(const Cluster& cluster) {
  const Cloud* const own = FindCloud(cluster.platform);
  Printout text;
  for (const Cloud* cloud : Clouds()) {
    if (!own || cloud == own) text += CommandLines(*cloud, cluster);
  }
  return text;
}

}  // namespace clustermark
