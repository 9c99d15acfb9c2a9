#include "audit/dump.h"

#include <array>

#include "manifest/objects.h"
#include "platform/infrastructure.h"

namespace clustermark {

Report ScanDump(std::span<const Source> sources,
                const std::function<void(const Reading&, const Object&, const FieldPath&)>& visit) {
  std::vector<std::string_view> markers = JudgedGroups();
  markers.insert(markers.end(), {"LoadBalancer", "StorageClass", "PersistentVolume", "providerID"});
  return ScanFiles(sources, {markers}, [&](const Reading& reading) {
    reading.ForEachObject("", std::bind_front(visit, std::cref(reading)));
  });
}

Result<std::optional<Cluster>> ClusterOfDump(std::span<Source> sources) {
  std::optional<Cluster> found;
  Result<> agreed;
  for (Source& source : sources) {
    source.KeepIfStream();
    const std::string text = source.Read().value_or("");
    if (!HasMarker(text, std::array{std::string_view("infrastructureName")})) continue;
    const auto consider = [&](const Object& object, const FieldPath& /*at*/) {
      // Insights archives strip the kind.
      if (!object.kind_name().empty() && object.kind_name() != "Infrastructure") return;
      const auto cluster = ReadCluster(object.root().value);
      if (!cluster) return;
      if (found && found->id != cluster->id) {
        agreed = Fail("the files are of two clusters, {} and {}; give one at a time",
                      Quote(found->id), Quote(cluster->id));
      }
      found = *cluster;
    };
    // The audit itself reports a file that does not parse.
    std::ignore = ForEachDocument(text, [&](const Document& document) {
      ForEachObject(document.root(), "", consider, [](const FieldPath&, const std::string&) {});
    });
  }
  return agreed.transform([&] { return found; });
}

}  // namespace clustermark
