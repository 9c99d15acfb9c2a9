// After a reinstall the old id is also in subnets, profiles and tags. Correcting the label alone
// would pass the check and leave Machines that cannot start.
#pragma once

#include "model/cluster.h"
#include "scan/scanner.h"

namespace clustermark {

// Adds a note to the last cluster-id finding: the other fields that contain the wrong id.
void NoteStaleId(const ScannedDocument& scanned, const Object& object, const FieldPath& at,
                 const Cluster& cluster, Judged& judged);

}  // namespace clustermark
