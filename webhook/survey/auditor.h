// Judges existing objects one at a time, so that a cluster is never held in memory, and settles
// at the end what needs all of them.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <vector>
#include "base/time.h"
#include "policy/engine.h"
#include "policy/rules.h"
#include "survey/report.h"

namespace clustermark {

struct AuditOptions {
  Policy policy;
  // A node's drain can take most of an hour.
  Duration stuck_after = std::chrono::hours(1);
};

class Auditor {
 public:
  explicit Auditor(const AuditOptions& options);

  // The config's entries, and the IngressController preset whether it is configured or not.
  std::span<const TeardownEntry> families() const { return families_; }

  // From any thread, each with a report of its own. Gives null for an object that is skipped.
  Judged* Add(const Object& object, Report& report, const std::function<Entry(Finding)>& place);
  // Every parent of that family has been added, even if there was none.
  void SawAllParents(std::size_t family);
  void ForgetParents(std::size_t family);
  void Finish(Report& report);

 private:
  // A child whose finding stands only if its parent proves to be absent.
  struct Suspect {
    std::vector<Entry> entries;
    std::map<std::size_t, std::size_t> exempted;
  };

  // False if the object is in no family.
  bool NoteFamilies(const Object& object, const std::function<Entry(Finding)>& place);

  const AuditOptions& options_;
  std::vector<TeardownEntry> families_;
  const Rule orphaned_child_ = OrphanedChildRule();
  std::mutex mutex_;
  // `family/name` of each parent, and `family/` once any is known.
  std::set<std::string, std::less<>> parents_;
  // By the child's identity and its parent's key.
  std::map<std::string, std::map<std::string, Suspect>> suspects_;
};

}  // namespace clustermark
