// Judges manifests as the creates that applying them would be.
#pragma once

#include "scan/scanner.h"

namespace clustermark {

Report CheckFiles(std::span<const Source> sources, std::string_view name_space,
                  const PolicyOfFile& policy_of);

// Adds one object, at `at` in its document, to the report. False if it was not judged.
bool CheckObject(const ScannedDocument& scanned, const Object& object, const FieldPath& at);

// Adds a note to the last cluster-id finding: the other fields that contain the wrong id.
void NoteStaleId(const ScannedDocument& scanned, const Object& object, const FieldPath& at,
                 const Cluster& cluster, Judged& judged);

// Counts the object as skipped, unless Machine kinds are wrapped inside it: each is then unchecked.
void ReportUnjudged(const ScannedDocument& scanned, const Object& object, const FieldPath& at);

}  // namespace clustermark
