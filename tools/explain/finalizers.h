// One table of the finalizers that clustermark knows.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/object.h"

namespace clustermark {

struct Evidence {
  // The whole object, not only its metadata.
  const Object& object;
  // Whether the API server says that nothing is at that path.
  std::function<bool(const std::string& path)> is_absent;
};

struct KnownFinalizer {
  std::string_view name;
  std::string_view cleared_by;
  // In general. `particulars` says it for one object.
  std::string_view waits_for;
  std::string_view if_forced;
  std::vector<std::string> (*particulars)(const Evidence&) = nullptr;
};

// Null if it is unknown.
const KnownFinalizer* FindFinalizer(std::string_view name);

// The controller that clears it, by the table, or else the field manager that set it.
std::string WhoClears(std::string_view finalizer, Json metadata);
std::string_view WhatLeaks(std::string_view finalizer);

// These read from an object what its finalizer's controller is probably waiting for, if it shows.
std::vector<std::string> MachineWaits(const Evidence& evidence);
std::vector<std::string> ClusterApiWaits(const Evidence& evidence);
std::vector<std::string> IngressWaits(const Evidence& evidence);
std::vector<std::string> ManagedClusterWaits(const Evidence& evidence);
std::vector<std::string> AddOnWaits(const Evidence& evidence);

}  // namespace clustermark
