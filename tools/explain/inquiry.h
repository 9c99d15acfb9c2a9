// The question "what does this wait for?", asked of one finalizer of one object, and its answer.
#pragma once

#include <string>
#include <vector>
#include "explain/view.h"
#include "model/object.h"

namespace clustermark {

struct RepairStep {
  // A whole sentence.
  std::string text;
  // Empty where only a person can do it.
  std::string command;
  // It loses something, which the text names.
  bool is_force = false;
  // To be run only if the first command succeeds.
  std::string then;

  auto operator<=>(const RepairStep&) const = default;
};

struct RootCause {
  // In the order in which they must be repaired: nothing else can be while writes are refused.
  enum class Rank { kNamespaceGone, kWritesRefused, kApiDown, kOther, kController };

  // A whole sentence. Causes with the same text are one.
  std::string text;
  std::vector<RepairStep> steps;
  Rank rank = Rank::kOther;
};

// What to do about an object that is waited for, and that nobody has deleted.
enum class Undeleted {
  kDelete,
  // It may hold data, so no command is offered.
  kDecide,
};

// Whether a finalizer's controller will get to it.
enum class Outlook {
  kOpen,
  // It passes this object by, however healthy it is.
  kNever,
  // It goes last, so the other finalizers are the cause.
  kAfterOthers,
};

struct Inquiry {
  const StoredObject& stored;
  const Object& object;
  ClusterView& view;
  Time now;

  // Each follows "waits for".
  std::vector<std::string> waits;
  // Terminating objects, which have causes of their own.
  StoredObjects blockers;
  std::vector<RootCause> causes;
  // What it may wait for could not be read.
  bool is_unsure = false;
  Outlook outlook = Outlook::kOpen;

  bool IsAnswered() const { return !blockers.empty() || !causes.empty(); }
  void WaitForever(std::string what) {
    waits.push_back(std::move(what) += ", so it will never clear this");
    outlook = Outlook::kNever;
  }
  // As the view's, but what cannot be read makes the inquiry unsure.
  Presence Get(const KindQuery& place, std::string_view name);
  StoredObjects Find(const KindQuery& query, ClusterView::KeysOf keys_of, const std::string& key);
  StoredObjects List(const KindQuery& query);
  const Contents& ContentsOf(const std::string& name_space);

  // `role` says what such objects do: "uses the claim".
  void WaitOn(const StoredObject& other, std::string_view role, Undeleted remedy);
  void WaitOnEach(const StoredObjects& others, std::string_view role, Undeleted remedy);
  void WaitOnAll(const KindQuery& query, std::string_view role, Undeleted remedy);
  void WaitOnNamed(const KindQuery& place, std::string_view name, std::string_view role,
                   Undeleted remedy);
};

// `kubectl VERB KIND/NAME -n NAMESPACE`, quoted for a shell.
std::string Kubectl(std::string_view verb, const ObjectMeta& object);
Json ConditionOf(Json object, std::string_view type);
// "is gone", or for a dump, which may only lack it, something more careful.
std::string_view GoneWording(const ClusterView& view);

}  // namespace clustermark
