// Says so when an object that is skipped could be mistaken for one that was checked.
#pragma once

#include "scan/scanner.h"

namespace clustermark {

// Counts the object as skipped, unless Machine kinds are wrapped inside it: each is then unchecked.
void ReportUnjudged(const ScannedDocument& scanned, const Object& object, const FieldPath& at);

}  // namespace clustermark
