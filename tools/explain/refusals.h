// Whether the API server would refuse the write that a deletion needs, and who makes it refuse. A
// live cluster is asked by a dry run. A dump, or a reader without the right, shows it by the
// registrations and their Services.
#pragma once

#include <deque>
#include <map>
#include <set>
#include "explain/inquiry.h"

namespace clustermark {

// What is wrong with the Service that a webhook's clientConfig names. Empty if nothing shows.
std::string FaultOfService(Json reference, ClusterView& view);

class Refusals {
 public:
  enum class Write { kUpdate, kDelete };

  Refusals(ClusterView& view, bool sends_dry_runs)
      : view_(view), sends_dry_runs_(sends_dry_runs && view.api()) {}

  // Nothing if the write would pass.
  std::optional<RootCause> Of(const StoredObject& object, Write write);

 private:
  struct Hook {
    const StoredObject* registration;
    Json webhook;
  };
  using Hooks = std::vector<const Hook*>;

  void ReadHooks();
  Hooks HooksFor(const StoredObject& object, Write write);
  std::optional<RootCause> Diagnose(const StoredObject& object, Write write, const Hooks& hooks);
  RootCause Dead(const Hook& hook, std::string_view error);
  bool IsAllowed(const ObjectMeta& object, Write write) const;

  ClusterView& view_;
  bool sends_dry_runs_;
  std::deque<JsonDocument> documents_;
  std::optional<std::vector<Hook>> hooks_;
  // The kinds, by their rules, that an admission policy may refuse.
  std::vector<Json> policy_rules_;
  // One write that passes stands for all of its kind, unless a webhook or a policy has a say.
  std::set<std::tuple<std::string, Write, Hooks, std::string>> passed_;
  std::map<std::pair<std::string, Write>, Hooks> by_kind_;
  // Each dry run through one of these would wait for its timeout again.
  std::map<const Hook*, RootCause> dead_;
};

}  // namespace clustermark
