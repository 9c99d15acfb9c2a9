#include "check/mutate.h"
#include <atomic>
#include "check/objects.h"
#include "json/tree.h"
#include "model/edit.h"
#include "platform/infrastructure.h"
#include "policy/edits.h"
#include "yaml/writer.h"

namespace clustermark {
namespace {

struct Change {
  FieldPath at;
  Object object;
  std::vector<Edit> edits;
};

std::vector<Change> ChangesIn(const ScannedDocument& scanned, std::string_view name_space,
                              const Policy& policy) {
  std::vector<Change> changes;
  scanned.ForEachObject(name_space, [&](const Object& object, const FieldPath& at) {
    if (object.kind() == Kind::kOther) ReportUnjudged(scanned, object, at);
    if (object.kind() == Kind::kOther || !HasOnlyStringLabels(scanned, object, at)) return;
    if (policy.cluster.id.empty()) {
      scanned.AddError(
          at, fmt::format("{} belongs to no cluster; give its id with --infrastructure-name",
                          object.Describe()));
      return;
    }
    Judged& judged = RecordVerdict(scanned, object, at, Admit({.object = object}, policy, kFiles));
    NoteWrongId(scanned, object, at, policy.cluster, judged);
    std::vector<Edit> edits = Mutate({.object = object}, policy.cluster, policy.config);
    std::erase_if(edits, [](const Edit& edit) { return edit.IsFinalizer(); });
    if (!edits.empty()) changes.push_back({at, object, std::move(edits)});
  });
  return changes;
}

Printout Diff(const ScannedDocument& scanned, const std::vector<Change>& changes) {
  Printout text;
  for (const auto& [at, object, edits] : changes) {
    text.Line("{}: {}", Place(scanned.file, scanned.document.Locate(at)), object.Describe());
    for (const Edit& edit : edits) {
      text.Line("+ {}{}: {}", edit.Target().ToString(), edit.key ? "" : "[]", Quote(edit.value));
    }
  }
  return text;
}

std::string Rewrite(Json root, const std::vector<Change>& changes, MutateOutput output) {
  JsonTree tree = ToTree(root);
  for (const auto& [at, object, edits] : changes) {
    tree[JsonTree::json_pointer(at.Pointer())].patch_inplace(
        BuildPatch(edits, object.root().value).operations());
  }
  return output == MutateOutput::kJson ? DumpJson(tree, 2) + "\n" : "---\n" + ToYaml(tree);
}

}  // namespace

Mutated MutateFiles(std::span<const Source> sources, std::string_view name_space,
                    const Fleet& fleet, MutateOutput output) {
  std::vector<Printout> texts(sources.size());
  Mutated mutated;
  std::atomic<bool> has_manifest = false;
  // The output stands for all the files, so one of any kind that is left out would be pruned.
  const ScanOptions options = output == MutateOutput::kDiff ? ManifestScan() : ScanOptions();
  mutated.report = ScanFiles(sources, options, [&](const ScannedDocument& scanned) {
    const Json root = scanned.document.root();
    // The installer's metadata.json is no manifest, and may hold a password.
    if (IsInstallerMetadata(root)) return;
    has_manifest = true;
    const Policy& policy = fleet.policies[fleet.cluster_of[scanned.source_index]];
    const std::vector<Change> changes = ChangesIn(scanned, name_space, policy);
    texts[scanned.source_index] += output == MutateOutput::kDiff
                                       ? Diff(scanned, changes)
                                       : Printout::Encoded(Rewrite(root, changes, output));
  });
  for (const Printout& text : texts) mutated.text += text;
  fleet.NoteIn(mutated.report);
  if (!has_manifest && mutated.report.errors.empty())
    mutated.report.errors.push_back({.message = std::string(kNoManifestFound)});
  return mutated;
}

}  // namespace clustermark
