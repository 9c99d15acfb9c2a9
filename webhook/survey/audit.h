// Audits what exists: in a live cluster, which it only reads, or in a dump.
#pragma once

#include <span>
#include <stop_token>

#include "kube/discovery.h"
#include "scan/sources.h"
#include "survey/auditor.h"

namespace clustermark {

Result<Report> AuditCluster(KubeApi& client, const AuditOptions& options,
                            const std::stop_token& stop = {});
Report AuditFiles(std::span<const Source> sources, const AuditOptions& options);

// What was not read, as a report's errors.
std::vector<Diagnostic> AsErrors(std::span<const ListFailure> list_failures);

}  // namespace clustermark
