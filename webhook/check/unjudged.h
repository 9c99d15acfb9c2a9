// Says so when an object that is skipped could be mistaken for one that was checked.
#pragma once

#include "check/scan.h"

namespace clustermark {

// Counts the object as skipped, with a note for each Machine kind that is wrapped inside it.
void ReportUnjudged(const Reading& reading, const Object& object, const FieldPath& at);

}  // namespace clustermark
