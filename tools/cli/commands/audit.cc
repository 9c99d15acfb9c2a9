#include "survey/audit.h"

#include "cli/commands/commands.h"
#include "cli/identity_flags.h"
#include "cli/report_flags.h"
#include "explain/audit_causes.h"
#include "report/formats.h"

namespace clustermark {
namespace {

class AuditCommand final : public Command {
 public:
  Help Define(Flags& flags) override {
    paths_.Define(flags, "A dump or a must-gather folder; by default the live cluster", false);
    identity_.Define(flags);
    report_.Define(flags, {"openreports"});
    flags.Add({"--stuck-after", "DURATION", "How long a deletion may take"}, options_.stuck_after);
    DefineOldIds(flags, old_ids_);
    return {"audit", "Judge what already exists, in the cluster or in a dump",
            "clustermark audit\n"
            "clustermark audit must-gather.local.123/ -o json"};
  }

  Result<Exit> Run() override {
    std::vector<Source> sources = paths_.Sources();
    const bool is_live = paths_.paths.empty();
    auto policy = is_live ? identity_.FindLivePolicy() : identity_.FindDumpPolicy(sources);
    if (!policy) return Propagate(policy);
    options_.policy = std::move(*policy);
    const auto old_ids = ReadOldIds(old_ids_, options_.policy.cluster.id);
    if (!old_ids) return Propagate(old_ids);
    options_.old_ids = *old_ids;
    options_.reads_other_kinds = true;
    const auto audit_live = [&](const auto& client) { return AuditCluster(*client, options_); };
    DumpSource dump(sources);
    Result<Report> report =
        is_live ? identity_.Client().and_then(audit_live) : AuditObjects(dump, options_);
    if (!report) return Propagate(report);
    if (HasStuckObject(*report)) {
      const auto of_cluster = [](const auto& client) { return ViewOfCluster(*client); };
      // Whatever keeps the cluster or the dump from being read is in the report already.
      if (const auto view = is_live ? identity_.Client().and_then(of_cluster) : ViewOfDump(sources))
        AddRootCauses(**view, options_.policy.now, *report);
    }
    report->NotePolicy(options_.policy);
    const Exit status =
        report_.Finish(*report, "audit", [&](bool colour) { return AuditAsText(*report, colour); });
    if (!is_live && report->judged.empty() && report->errors.empty()) {
      return Fail("nothing was audited: the files hold no Machine, set or other audited kind");
    }
    return status;
  }

 private:
  PathFlags paths_;
  IdentityFlags identity_;
  ReportFlags report_;
  AuditOptions options_;
  std::vector<std::string> old_ids_;
};

}  // namespace

std::unique_ptr<Command> MakeAudit() { return std::make_unique<AuditCommand>(); }

}  // namespace clustermark
