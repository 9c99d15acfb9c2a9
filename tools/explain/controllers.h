// Who should clear a finalizer, and whether it runs.
#pragma once

#include <map>
#include <string>
#include "explain/finalizers.h"

namespace clustermark {

struct Controller {
  // Null if the finalizer is unknown.
  const KnownFinalizer* known = nullptr;
  // Follows "cleared by".
  std::string description;
  // A sentence on its workload. Empty if none was looked for.
  std::string state;
  RepairStep repair;
};

class Controllers {
 public:
  explicit Controllers(ClusterView& view) : view_(view) {}

  // For an unknown finalizer, a guess from its field manager and its domain.
  const Controller& Of(const StoredObject& object, const std::string& finalizer);

 private:
  // Nothing if the workloads cannot be read, and null if none has one of the words in its name.
  std::optional<const StoredObject*> FindWorkload(std::span<const std::string> words);
  void AddState(std::span<const std::string> words, Controller& controller);

  ClusterView& view_;
  // By the finalizer and its field manager.
  std::map<std::pair<std::string, std::string>, Controller> known_;
};

}  // namespace clustermark
