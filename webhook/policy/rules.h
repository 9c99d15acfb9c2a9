// The table of rules. Each row is made by the file of its name in rules/.
#pragma once

#include "policy/rule.h"

namespace clustermark {

#define CLUSTERMARK_RULES(ROW) \
  ROW(ClusterIdRule)           \
  ROW(ForeignOwnerRule)        \
  ROW(DestroyScopeRule)        \
  ROW(DestroyBlockerRule)      \
  ROW(WrongPlatformRule)       \
  ROW(StaleIdRule)             \
  ROW(MissingMarkRule)         \
  ROW(MissingFinalizerRule)    \
  ROW(OrphanedChildRule)       \
  ROW(StuckFinalizerRule)      \
  ROW(WillLeakRule)            \
  ROW(WillBlockRule)           \
  ROW(CollateralRule)          \
  ROW(StrayRule)

#define CLUSTERMARK_DECLARE(make) Rule make();
CLUSTERMARK_RULES(CLUSTERMARK_DECLARE)

inline std::span<const Rule> Rules() {
#define CLUSTERMARK_MAKE(make) make(),
  static const std::array kRules = {CLUSTERMARK_RULES(CLUSTERMARK_MAKE)};
  return kRules;
}

}  // namespace clustermark
