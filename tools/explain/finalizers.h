// One table of the finalizers that clustermark knows, from their owners' source.
#pragma once

#include <string_view>
#include "explain/inquiry.h"

namespace clustermark {

struct KnownFinalizer {
  // Or a glob.
  std::string_view name;
  std::string_view cleared_by;
  // In general. `follow` says it for one object.
  std::string_view waits_for;
  std::string_view if_forced;
  void (*follow)(Inquiry&) = nullptr;
  // What that controller's workload is usually called. Empty if it runs elsewhere, or varies.
  std::string_view workload;
};

// Null if it is unknown.
const KnownFinalizer* FindFinalizer(std::string_view name);

std::string_view WhatLeaks(std::string_view finalizer);

}  // namespace clustermark
