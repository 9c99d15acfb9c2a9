// Recognises what may delete cloud resources by a cluster's id. Given the live id in place of a
// dead one, it would delete from the live cluster, so these err towards yes.
#pragma once

#include <string_view>
#include "model/object.h"

namespace clustermark {

// Such as a ClusterDeprovision, a clean-up Job, a script in a ConfigMap, or a playbook.
bool MayDeleteById(const Object& object);
// The same for text that cannot be parsed.
bool TemplateMayDeleteById(std::string_view text);

}  // namespace clustermark
