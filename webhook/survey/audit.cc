#include "survey/audit.h"
#include "kube/list_many.h"
#include "scan/dump.h"
#include "teardown/children.h"

namespace clustermark {
namespace {

// Lists the cluster into one report, in the order asked for.
class LiveAudit {
 public:
  LiveAudit(KubeApi& client, const Discovery& discovery, Auditor& auditor, std::stop_token stop)
      : client_(client), discovery_(discovery), auditor_(auditor), stop_(std::move(stop)) {}

  // A kind that is not served has no objects.
  void Want(std::string_view group, std::string_view kind, Query query = {}) {
    const Resource* const resource = discovery_.Find(group, kind);
    if (!resource) return;
    query.resource = *resource;
    queries_.push_back(std::move(query));
  }

  void Want(const Collection& collection, const std::string& labels) {
    Want(GroupOf(collection.api_version), collection.kind,
         {.name_space = collection.name_space, .labels = labels});
  }

  // False if any could not be read.
  bool ListWanted(Report& report) {
    std::vector<Report> parts(queries_.size());
    const auto add = [&](std::size_t i, Json item) {
      const Resource& resource = queries_[i].resource;
      const Object object(item, {.group = resource.Group(), .kind = resource.kind});
      Judged* const judged =
          auditor_.Add(object, parts[i], [](Finding finding) { return Entry{std::move(finding)}; });
      if (judged) judged->api_version = resource.api_version;
    };
    const std::vector<ListFailure> list_failures = ListMany(client_, queries_, add, stop_);
    for (Report& part : parts) report.Append(std::move(part));
    report.errors.append_range(AsErrors(list_failures));
    queries_.clear();
    return list_failures.empty();
  }

 private:
  KubeApi& client_;
  const Discovery& discovery_;
  Auditor& auditor_;
  std::stop_token stop_;
  std::vector<Query> queries_;
};

std::vector<std::string_view> GroupsToRead(const Auditor& auditor) {
  std::vector<std::string_view> groups = JudgedGroups();
  groups.insert(groups.end(), {"", "storage.k8s.io"});
  for (const TeardownEntry& family : auditor.families()) {
    groups.push_back(GroupOf(family.parent.api_version));
    for (const ChildSelector& child : family.children) {
      groups.push_back(GroupOf(child.collection.api_version));
    }
  }
  return groups;
}

}  // namespace

std::vector<Diagnostic> AsErrors(std::span<const ListFailure> list_failures) {
  std::vector<Diagnostic> errors;
  for (const auto& [what, cause] : list_failures) errors.push_back({what, {}, cause});
  return errors;
}

Result<Report> AuditCluster(KubeApi& client, const AuditOptions& options,
                            const std::stop_token& stop) {
  Auditor auditor(options);
  const auto discovery = Discover(client, GroupsToRead(auditor), stop);
  if (!discovery) return std::unexpected(discovery.error().message);
  Report report{.errors = AsErrors(discovery->list_failures)};
  report.errors.append_range(AsErrors(UnusableKinds(options.policy.config.teardown, *discovery)));
  LiveAudit audit(client, *discovery, auditor, stop);
  for (const JudgedKind& kind : JudgedKinds()) {
    audit.Want(kind.group, kind.name,
               {.name_space = std::string(kind.kind == Kind::kClusterApi ? kind.home : "")});
  }
  audit.Want("", "Service");
  audit.Want("", "Namespace", {.fields = "status.phase=Terminating"});
  audit.Want("storage.k8s.io", "StorageClass");
  for (const TeardownEntry& family : auditor.families()) {
    for (const auto& [collection, label] : family.children) audit.Want(collection, label);
  }
  audit.ListWanted(report);
  // Parents come after children, or the child of a parent made meanwhile would seem an orphan.
  for (std::size_t i = 0; i < auditor.families().size(); ++i) {
    audit.Want(auditor.families()[i].parent, "");
    const Collection& parent = auditor.families()[i].parent;
    // Under a mistyped parent kind, every child would seem an orphan.
    if (audit.ListWanted(report) && discovery->list_failures.empty() &&
        ResourceOf(parent, *discovery)) {
      auditor.SawAllParents(i);
    } else {
      auditor.ForgetParents(i);
    }
  }
  if (!discovery->Find("machine.openshift.io", "Machine")) {
    report.notes.push_back({.message = "this cluster serves no OpenShift Machines"});
  }
  report.notes.push_back({.message = "stuck-finalizer covers namespaces and the kinds that are "
                                     "audited; `clustermark explain` looks at every kind"});
  auditor.Finish(report);
  return report;
}

Report AuditFiles(std::span<const Source> sources, const AuditOptions& options) {
  Auditor auditor(options);
  Report report = ScanDump(
      sources, [&](const ScannedDocument& scanned, const Object& object, const FieldPath& at) {
        Judged* const judged = auditor.Add(object, scanned.report,
                                           std::bind_front(&ScannedDocument::Place, &scanned, at));
        if (judged) judged->file = scanned.file;
      });
  auditor.Finish(report);
  return report;
}

}  // namespace clustermark
