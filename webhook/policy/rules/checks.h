// The check of each rule. rules.cc registers them.
#pragma once

#include <vector>

#include "policy/rule.h"

namespace clustermark {

void CheckClusterId(const Subject& subject, const AddFinding& add);
void CheckForeignOwner(const Subject& subject, const AddFinding& add);
void CheckDestroyScope(const Subject& subject, const AddFinding& add);
void CheckDestroyBlocker(const Subject& subject, const AddFinding& add);

}  // namespace clustermark
