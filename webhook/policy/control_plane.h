// Recognises the control plane. Its operator compares the providerSpec of a dry-run Machine with
// that of every master, and replaces each master that differs.
#pragma once

#include "policy/request.h"

namespace clustermark {

// The requester is one of the controllers that make Machines. The chart's registrations name the
// same three groups.
bool IsPlatformController(const Request& request);

// The operator's dry run, or any other write of its own. Denying these would stall it.
bool IsControlPlaneOperator(const Request& request);

// Any one sign is enough, before or after an update. Patching only some of these Machines would
// replace masters without end.
bool MayBeControlPlane(const Request& request);

}  // namespace clustermark
