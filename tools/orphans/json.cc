// The search for orphans, for programs: our own JSON, and the installer's metadata.json.
#include "leaks/tally.h"
#include "orphans/formats.h"
#include "report/json_parts.h"

namespace clustermark {
namespace {

void WriteCluster(const FoundCluster& found, const std::optional<SecondDestroy>& destroy,
                  JsonWriter& out) {
  out.BeginObject();
  out.Key("id").String(Printable(found.cluster.id));
  out.Key("state").String(ToString(found.state));
  out.Key("reason").String(Printable(found.reason));
  out.Key("created").Value(found.created ? JsonTree(FormatTime(*found.created)) : JsonTree());
  out.Key("gibibytes").Value(JsonTree(found.gibibytes));
  out.Key("kinds").Value(JsonTree(TallyOf(found.resources).kinds()));
  out.Key("resources").BeginArray();
  WriteFates(found.resources, out);
  out.End();
  if (destroy) {
    out.Key("collateral").BeginArray();
    WriteFates(destroy->collateral, out);
    out.End();
  }
  out.End();
}

}  // namespace

void PrintOrphansAsJson(const Orphans& orphans, const std::function<void(const Printout&)>& print) {
  JsonWriter out(true);
  out.BeginObject();
  out.Key("errors").Value(ErrorsAsJson(orphans.report));
  out.Key("notes").Value(NotesAsJson(orphans.report));
  out.Key("clusters").BeginArray();
  for (const FoundCluster& found : orphans.clusters) {
    WriteCluster(found, orphans.destroy, out);
    print(Printout::Encoded(out.Take()));
  }
  out.End();
  out.End();
  print(Printout::Encoded(out.Take() + "\n"));
}

Result<std::string> AsMetadata(const Orphans& orphans) {
  const FoundCluster& found = orphans.clusters.front();
  const Cluster& cluster = found.cluster;
  const auto refuse = [&](std::string_view cause) {
    return Fail("no metadata.json was written for {}: {}", Quote(cluster.id), cause);
  };
  if (found.resources.empty()) return refuse("nothing here carries that id");
  if (found.state != State::kOrphaned)
    return refuse(fmt::format("it is {}, since {}", ToString(found.state), found.reason));
  if (!orphans.report.errors.empty()) return refuse("the forecast is incomplete");
  if (orphans.destroy && !orphans.destroy->harm.empty()) return refuse(orphans.destroy->harm);
  if (const auto valid = ValidateClusterId(cluster.id); !valid) return refuse(valid.error());
  const Result<JsonTree> section = orphans.cloud->MetadataSection(cluster);
  if (!section) return refuse(section.error());
  return DumpJson({{"clusterName", ClusterName(cluster)},
                   {"clusterID", cluster.destroy.uuid},
                   {"infraID", cluster.id},
                   {Lowercase(orphans.cloud->platform()), *section}},
                  2) +
         "\n";
}

}  // namespace clustermark
