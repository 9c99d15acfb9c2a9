// The check of each rule. rules.cc registers them.
#pragma once

#include <vector>

#include "policy/rule.h"

namespace clustermark {

std::vector<Finding> CheckClusterId(const Subject& subject);
std::vector<Finding> CheckForeignOwner(const Subject& subject);
std::vector<Finding> CheckDestroyScope(const Subject& subject);
std::vector<Finding> CheckDestroyBlocker(const Subject& subject);

}  // namespace clustermark
