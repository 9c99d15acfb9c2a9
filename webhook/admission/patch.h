// The one place where edits become a JSON Patch.
#pragma once

#include <span>
#include <string>

#include "json/json.h"
#include "model/edit.h"

namespace clustermark {

// RFC 6902 text, all `add` operations. Missing parents are created first, because a patch that
// cannot be applied fails the write whatever the failure policy.
std::string BuildPatch(std::span<const Edit> edits, Json object);

}  // namespace clustermark
