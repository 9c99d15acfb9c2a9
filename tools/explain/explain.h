// Why deletions do not finish. It follows each object to what it waits for, until it reaches what a
// person must repair. It changes nothing.
#pragma once

#include <deque>
#include <set>
#include <string>
#include <vector>
#include "explain/controllers.h"
#include "explain/refusals.h"
#include "explain/statements.h"

namespace clustermark {

struct PendingFinalizer {
  std::string name;
  const Controller* controller = nullptr;
  // Empty where only the table's general answer is known.
  std::vector<std::string> waits_for;
  Outlook outlook = Outlook::kOpen;
  // Nothing deeper is left, and the object does not say that it protects anything.
  bool may_be_forced = false;
};

struct StuckObject {
  const StoredObject* stored = nullptr;
  std::vector<PendingFinalizer> finalizers;
  std::vector<Statement> statements;
  // Whole sentences.
  std::vector<std::string> notes;
  // Positions among the objects, and among the causes.
  std::vector<std::size_t> waits_on;
  std::vector<std::size_t> causes;

  const ObjectMeta& meta() const { return stored->meta; }
};

struct ExplainedCause {
  RootCause cause;
  // The objects that it holds directly.
  std::vector<std::size_t> objects;
  // The finalizers that could be forced instead, each with its object.
  std::vector<std::pair<std::size_t, std::string>> releases;
};

struct ExplainOptions {
  Time now;
  // Dry runs reveal a webhook that is down, and store nothing.
  bool sends_dry_runs = true;
};

// It borrows from the view.
class Explanation {
 public:
  Explanation(ClusterView& view, ExplainOptions options);

  // Gives the object's position.
  std::size_t Explain(const StoredObject& listed);
  // What has been deleting for that long, and what a forced namespace left. Gives their positions.
  std::vector<std::size_t> ExplainAll(Duration stuck_after);

  const std::deque<StuckObject>& objects() const { return objects_; }
  const std::vector<ExplainedCause>& causes() const { return causes_; }
  // The positions of the causes that hold these objects, in the order in which to repair them.
  std::vector<std::size_t> CausesOf(std::span<const std::size_t> targets) const;
  // After ExplainAll: how many deletions were too recent for it.
  std::size_t too_recent() const { return too_recent_; }
  const ClusterView& view() const { return view_; }

 private:
  // True if something was found that must go or be repaired before this object can.
  bool FollowFinalizers(std::size_t index, const Object& object, bool& is_unsure);
  bool FollowContents(std::size_t index, Inquiry inquiry, bool& is_unsure);
  void Take(std::size_t index, Inquiry& inquiry, std::string_view finalizer);
  void AddCycle(std::size_t index, std::size_t first, std::string_view finalizer);
  void AddOwnCauses(std::size_t index, bool is_unsure);
  ExplainedCause& AddCause(std::size_t index, const RootCause& cause);

  ClusterView& view_;
  ExplainOptions options_;
  Controllers controllers_;
  Refusals refusals_;
  bool is_for_all_ = false;
  std::size_t too_recent_ = 0;
  std::deque<StuckObject> objects_;
  std::map<std::string, std::size_t> by_key_;
  // The objects that are being examined, from the outermost.
  std::vector<std::size_t> path_;
  std::vector<ExplainedCause> causes_;
  std::map<std::string, std::size_t> by_text_;
  std::set<std::pair<std::size_t, RepairStep>> steps_;
};

}  // namespace clustermark
