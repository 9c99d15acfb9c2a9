// What check and mutate do around the verdict on one object of a file.
#pragma once

#include "scan/scanner.h"

namespace clustermark {

// Adds an error if a label is no string, which the API server refuses before any webhook sees it.
bool HasOnlyStringLabels(const ScannedDocument& scanned, const Object& object, const FieldPath& at);

// Adds the object, which is at `at` in its document, to the report.
Judged& RecordVerdict(const ScannedDocument& scanned, const Object& object, const FieldPath& at,
                      Verdict verdict);

// Adds a note to the last cluster-id finding: the other fields that contain the wrong id.
void NoteWrongId(const ScannedDocument& scanned, const Object& object, const FieldPath& at,
                 const Cluster& cluster, Judged& judged);

// For a kind that is not judged. Each Machine kind inside it is unchecked, and a judged kind that
// is misspelt is an error.
void ReportUnjudged(const ScannedDocument& scanned, const Object& object, const FieldPath& at);

}  // namespace clustermark
