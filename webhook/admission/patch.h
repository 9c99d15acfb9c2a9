// The one place where edits become a JSON Patch.
#pragma once

#include <span>
#include "json/json.h"
#include "json/patch.h"
#include "model/edit.h"

namespace clustermark {

// Missing parents are created first, because a patch that
// cannot be applied fails the write whatever the failure policy.
JsonPatch BuildPatch(std::span<const Edit> edits, Json object);

}  // namespace clustermark
