// Compares a stored webhook configuration with the one that this release ships.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "json/json.h"

namespace clustermark {

// Each difference that changes which writes are judged, or what happens to them in an outage.
std::vector<std::string> RegistrationFaults(std::string_view kind, Json stored, bool enforce);

}  // namespace clustermark
