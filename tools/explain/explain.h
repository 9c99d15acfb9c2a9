// Why an object or a namespace does not finish being deleted. It changes nothing.
#pragma once

#include <string>
#include <vector>

#include "explain/target.h"

namespace clustermark {

struct PendingFinalizer {
  std::string finalizer;
  std::string cleared_by;
  std::vector<std::string> waits_for;
  std::string if_forced;
};

struct Terminating {
  ObjectMeta meta;
  std::vector<PendingFinalizer> holds;
};

struct Explanation {
  // With no holds unless it is terminating.
  Terminating target;
  // The terminating objects inside a namespace.
  std::vector<Terminating> contents;
  // What else is in the way, as sentences.
  std::vector<std::string> causes;
  std::vector<ListFailure> list_failures;

  bool IsStuck() const { return target.meta.deleted_at || !contents.empty(); }
};

Explanation Explain(KubeApi& client, const Discovery& discovery, const Target& target);

}  // namespace clustermark
