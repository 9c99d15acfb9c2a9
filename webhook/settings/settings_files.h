// The files that say how to judge: the config, and the description of the cluster. Errors start
// with the file's name and line.
#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "model/cluster.h"
#include "policy/config.h"

namespace clustermark {

Result<Config> ParseConfigText(const std::string& text, std::string_view file);
// It holds only spaces and comments.
bool IsBlankConfig(const std::string& text);

// The defaults for an empty path.
Result<Config> ReadConfigFile(const std::string& path);

// An Infrastructure object or the installer's metadata.json. The id may be empty.
Result<Cluster> ReadClusterFile(const std::string& path);

}  // namespace clustermark
