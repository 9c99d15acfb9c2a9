// The `gcloud` and `aws` commands that change marks, as text for the admin to review.
#pragma once

#include <span>
#include <string>
#include "base/printout.h"
#include "leaks/leaks.h"
#include "platform/marks.h"

namespace clustermark {

// Empty if the listing holds a name that the cloud's tool could take for a flag or a file.
std::string MarkCommand(const CloudResource& resource, const Cluster& cluster, const Tag& mark);
std::string UnmarkCommand(const CloudResource& resource, const Cluster& cluster,
                          std::string_view key);

// It ends with what the report does not cover.
Printout AsScript(std::span<const Repair> repairs, const Report& report);

}  // namespace clustermark
