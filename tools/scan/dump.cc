#include "scan/dump.h"
#include <array>
#include <atomic>
#include "base/text.h"
#include "base/time.h"
#include "platform/infrastructure.h"
#include "scan/objects.h"
#include "scan/scanner.h"
#include "yaml/document.h"

namespace clustermark {

namespace {

// What a failed export leaves in place of objects. Empty for a document that may be a real one.
std::string_view SignOfFailure(Json root, bool was_named) {
  const std::string_view kind = root["kind"].Text();
  // A typed list, as in a must-gather, does say that there are no such objects.
  if (kind == "List" && root["items"].Items().empty()) {
    return "this export is empty, as it is after a missing right or a wrong namespace; if the "
           "cluster has no such objects, leave the file out";
  }
  // kubectl's own errors happen to be YAML maps.
  const auto is_error = [](std::string_view key) {
    return key == "error" || key.starts_with("Error from server");
  };
  if (kind == "Status" || (kind.empty() && !root.Members(is_error).empty())) {
    return "this is the API server's error, not an export";
  }
  if (kind.empty() && root["apiVersion"].IsString())
    return "this has no kind, so it was probably cut short; export it again";
  // A must-gather also holds JSON that is no object.
  const bool is_object = !kind.empty() || root["metadata"].IsObject() || root["items"].IsArray() ||
                         IsInstallerMetadata(root);
  if (root.IsString() || kind == "Table" || (was_named && !is_object && root.Items().empty())) {
    return "this is not the output of `oc get -o yaml` or `-o json`";
  }
  return {};
}

}  // namespace

Result<SourceReport> DumpSource::Read(std::span<const Selection> selections, const Visitor& visit) {
  std::vector<std::atomic<bool>> seen(selections.size());
  // Any kind can be stuck in deletion, so every file of objects matters.
  const ScanOptions options{.markers = {"apiVersion", "metadata", "Error from server", "error: "},
                            .are_exports = true};
  Report report = ScanFiles(files_, options, [&](const ScannedDocument& scanned) {
    const std::string_view failure =
        SignOfFailure(scanned.document.root(), !files_[scanned.source_index].discovered);
    if (!failure.empty()) {
      scanned.AddError({}, std::string(failure));
      return;
    }
    scanned.ForEachObject("", [&](const Object& object, const FieldPath& at) {
      const Field deleted = object.root()["metadata"]["deletionTimestamp"];
      if (object.IsTerminating() && !ParseTime(deleted.value.Text())) {
        scanned.AddError(at / deleted.path, fmt::format("deletionTimestamp is {}, which is no time",
                                                        deleted.value.Describe()));
      }
      for (const auto& [selection, is_seen] : std::views::zip(selections, seen)) {
        const std::string& place = selection.query.name_space;
        if (selection.kind == object.kind_name() && selection.group == object.group() &&
            (place.empty() || place == object.name_space()))
          is_seen = true;
      }
      visit({object, scanned.source_index, scanned.report,
             [&]() -> Judged& { return scanned.Record(object); },
             [&](Finding finding) { return scanned.ToEntry(at, std::move(finding)); }});
    });
  });
  return SourceReport{std::move(report), {seen.begin(), seen.end()}};
}

Result<SourcedCluster> ClusterOfDump(std::span<Source> sources, bool is_only_source) {
  SourcedCluster found;
  Result<> agreed;
  std::string fault;
  for (Source& source : sources) {
    source.KeepIfStream();
    const std::string text = source.Read().value_or("");
    if (!HasMarker(text, std::array{std::string_view("infrastructureName")})) continue;
    const auto consider = [&](const Object& object, const FieldPath& /*at*/) {
      // Insights archives strip the kind.
      if (!object.kind_name().empty() && object.kind_name() != "Infrastructure") return;
      const auto cluster = ReadCluster(object.root().value);
      if (!cluster || cluster->id.empty() || IsMaskedId(cluster->id)) return;
      if (!found.source.empty() && found.cluster.id != cluster->id) {
        agreed = Fail("the files are of two clusters, {} and {}; give one at a time",
                      Quote(found.cluster.id), Quote(cluster->id));
      }
      found = {*cluster, source.Name()};
    };
    const ReadResult read = ForEachDocument(text, [&](const Document& document) {
      ForEachObject(document.root(), "", consider, [](const FieldPath&, const std::string&) {});
    });
    if (!read) fault = read.error().In(source.Name());
  }
  // Otherwise the audit itself reports it, beside its findings.
  if (is_only_source && found.source.empty() && !fault.empty()) return std::unexpected(fault);
  return agreed.transform([&] { return found; });
}

}  // namespace clustermark
