// Plans the correction of the fields that cluster-id names.
#pragma once

#include "check/file_check.h"
#include "yaml/document.h"

namespace clustermark {

// Adds a substitution for each wrong value that is written out in its field, and a note to each
// finding that has to be left. `is_wrapped` if another object delivers this one.
void PlanLabelRepairs(Document& document, const FieldPath& at, std::string_view text,
                      const OldIds& ids, bool is_wrapped, Judged& judged,
                      std::vector<Substitution>& substitutions);

}  // namespace clustermark
