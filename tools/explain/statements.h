// What an object of any kind says about its own deletion: its conditions and its Warning Events.
#pragma once

#include <string>
#include <vector>
#include "explain/view.h"

namespace clustermark {

struct Statement {
  // `DeletionIsBlocked: the pool still holds 3 images`.
  std::string text;
  // It says that the object holds data, or has dependents.
  bool protects = false;
};

std::vector<Statement> StatementsOf(const StoredObject& stored, Json object, ClusterView& view,
                                    bool reads_all_events);

}  // namespace clustermark
