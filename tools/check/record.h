// Turns a manifest into the two reviews that the API server would send for it.
#pragma once

#include "check/file_check.h"

namespace clustermark {

// The second is of the object as the first one's patch leaves it.
std::vector<NamedFixture> FixturesOfCreate(const Request& request, const Policy& policy);

// Creates the folder if need be. Gives how many were written.
Result<std::size_t> WriteFixtures(std::span<const CheckedFile> files, const std::string& folder);

}  // namespace clustermark
