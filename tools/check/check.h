// Judges manifests as the creates that applying them would be.
#pragma once

#include "scan/scanner.h"

namespace clustermark {

Report CheckFiles(std::span<const Source> sources, std::string_view name_space,
                  const PolicyOfFile& policy_of);

// Adds one object, at `at` in its document, to the report. False if it was not judged.
bool CheckObject(const ScannedDocument& scanned, const Object& object, const FieldPath& at);

}  // namespace clustermark
