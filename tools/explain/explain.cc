#include "explain/explain.h"
#include <fmt/ranges.h>
#include <algorithm>
#include "base/text.h"
#include "explain/chains.h"

namespace clustermark {
namespace {

// No real chain is a tenth as long, and each link takes stack.
constexpr std::size_t kLongestChain = 100;

bool IsNamespace(const StoredObject& object) { return object.Is("", "Namespace"); }

// Those of a namespace's spec count too, but for the one that waits for its contents.
std::vector<std::string> FinalizersOf(const StoredObject& stored, Json root) {
  std::vector<std::string> names = stored.meta.finalizers;
  if (!IsNamespace(stored)) return names;
  names.append_range(root["spec"]["finalizers"].Strings());
  std::erase(names, "kubernetes");
  return names;
}

RootCause CauseOfFinalizer(const StuckObject& object, const PendingFinalizer& finalizer,
                           bool is_unsure) {
  const Controller& controller = *finalizer.controller;
  RootCause cause{fmt::format("The finalizer {} has not been cleared.", finalizer.name),
                  {controller.repair},
                  RootCause::Rank::kController};
  if (finalizer.outlook == Outlook::kNever)
    cause.steps = {{"Restarting its controller will not help."}};
  if (controller.known) {
    cause.text += fmt::format(" That is for {}.", controller.description);
  } else if (!controller.state.empty()) {
    cause.text += " Its controller is unknown, so this is a guess:";
  }
  if (!controller.state.empty()) cause.text += " " + controller.state;
  if (!finalizer.waits_for.empty())
    cause.text += fmt::format(" It waits for {}.", fmt::join(finalizer.waits_for, ", and for "));
  // A namespace only repeats what its finalizers are.
  if (!object.statements.empty() && !IsNamespace(*object.stored)) {
    cause.text +=
        fmt::format(" {} says: {}", object.meta().Describe(), object.statements.front().text);
    cause.steps.insert(cause.steps.begin(), {"Repair what it says."});
  }
  if (is_unsure)
    cause.steps.push_back(
        {"Part of what it may wait for could not be read, so look there before you force it."});
  return cause;
}

}  // namespace

Explanation::Explanation(ClusterView& view, ExplainOptions options)
    : view_(view), options_(options), controllers_(view), refusals_(view, options.sends_dry_runs) {}

ExplainedCause& Explanation::AddCause(std::size_t index, const RootCause& cause) {
  const auto [entry, is_new] = by_text_.try_emplace(cause.text, causes_.size());
  if (is_new) causes_.push_back({{cause.text, {}, cause.rank}});
  ExplainedCause& known = causes_[entry->second];
  for (const RepairStep& step : cause.steps) {
    if (steps_.emplace(entry->second, step).second) known.cause.steps.push_back(step);
  }
  if (known.objects.empty() || !std::ranges::contains(objects_[index].causes, entry->second)) {
    objects_[index].causes.push_back(entry->second);
    known.objects.push_back(index);
  }
  return known;
}

void Explanation::AddCycle(std::size_t index, std::size_t first, std::string_view finalizer) {
  std::vector<std::string> names;
  for (auto link = std::ranges::find(path_, first); link != path_.end(); ++link)
    names.push_back(objects_[*link].meta().Describe());
  names.push_back(names.front());
  ExplainedCause& cycle = AddCause(
      index, {fmt::format("These wait for each other in a cycle: {}.", fmt::join(names, " -> ")),
              {{"Nothing ends a cycle by itself, so one link must be broken."}}});
  StuckObject& object = objects_[index];
  const auto link = std::ranges::find(object.finalizers, finalizer, &PendingFinalizer::name);
  if (link == object.finalizers.end() ||
      object.meta().resource.kind == "CustomResourceDefinition" || IsNamespace(*object.stored) ||
      std::ranges::any_of(object.statements, &Statement::protects)) {
    return;
  }
  if (!std::exchange(link->may_be_forced, true)) cycle.releases.emplace_back(index, finalizer);
}

void Explanation::Take(std::size_t index, Inquiry& inquiry, std::string_view finalizer) {
  for (const RootCause& cause : inquiry.causes) AddCause(index, cause);
  std::vector<std::size_t>& waits_on = objects_[index].waits_on;
  std::set<std::size_t> linked(std::from_range, waits_on);
  for (const StoredObject* const blocker : inquiry.blockers) {
    if (path_.size() >= kLongestChain && !by_key_.contains(blocker->Key())) {
      AddCause(index, {fmt::format("The chain goes on at {}.", blocker->meta.Describe()),
                       {{"Explain that object."}}});
      continue;
    }
    const std::size_t other = Explain(*blocker);
    if (std::ranges::contains(path_, other)) {
      AddCycle(index, other, finalizer);
    } else if (linked.insert(other).second) {
      waits_on.push_back(other);
    }
  }
}

bool Explanation::FollowFinalizers(std::size_t index, const Object& object, bool& is_unsure) {
  StuckObject& stuck = objects_[index];
  bool is_answered = false;
  for (const std::string& name : FinalizersOf(*stuck.stored, object.root().value)) {
    const Controller& controller = controllers_.Of(*stuck.stored, name);
    Inquiry inquiry{*stuck.stored, object, view_, options_.now};
    if (controller.known && controller.known->follow) controller.known->follow(inquiry);
    // What it owns may be the very data that it says it keeps.
    if (!inquiry.IsAnswered() && inquiry.outlook != Outlook::kAfterOthers &&
        !IsOneOf(name, {"orphan", "foregroundDeletion"}) &&
        std::ranges::none_of(stuck.statements, &Statement::protects))
      FollowOwned(inquiry);
    stuck.finalizers.push_back({name, &controller, std::move(inquiry.waits), inquiry.outlook});
    is_answered = is_answered || inquiry.IsAnswered();
    is_unsure = is_unsure || inquiry.is_unsure;
    Take(index, inquiry, name);
  }
  return is_answered;
}

bool Explanation::FollowContents(std::size_t index, Inquiry inquiry, bool& is_unsure) {
  FollowNamespace(inquiry);
  is_unsure = is_unsure || inquiry.is_unsure;
  std::map<std::string, StoredObjects> undeleted;
  for (const StoredObject* const each : view_.ContentsOf(inquiry.stored.meta.name).objects) {
    if (inquiry.stored.meta.deleted_at && !each->meta.deleted_at)
      undeleted[each->meta.resource.FullName()].push_back(each);
  }
  std::vector<std::string>& notes = objects_[index].notes;
  for (const auto& [kind, all] : undeleted) {
    notes.push_back(
        fmt::format("The namespace controller has not yet deleted {} of {}, such as {}.",
                    Count(all.size(), "object"), kind, Quote(all.front()->meta.name)));
    if (const auto refusal = refusals_.Of(*all.front(), Refusals::Write::kDelete)) {
      notes.push_back(fmt::format("Nobody can delete {}.", all.front()->meta.Describe()));
      inquiry.causes.push_back(*refusal);
    }
  }
  const Json failure = ConditionOf(inquiry.object.root().value, "NamespaceDeletionContentFailure");
  if (!inquiry.IsAnswered() && failure["status"].Text() == "True") {
    inquiry.causes.push_back(
        {fmt::format("The namespace controller says: {}", failure["message"].Text()),
         {{"Repair what it names."}}});
  }
  Take(index, inquiry, "");
  return inquiry.IsAnswered() || !undeleted.empty();
}

void Explanation::AddOwnCauses(std::size_t index, bool is_unsure) {
  StuckObject& object = objects_[index];
  const auto protection = std::ranges::find_if(object.statements, &Statement::protects);
  if (protection != object.statements.end() && !IsNamespace(*object.stored)) {
    AddCause(index, {fmt::format("{} says that it cannot go yet. {}", object.meta().Describe(),
                                 protection->text),
                     {{"Save or move what it still has, and then remove that. Its controller then "
                       "lets it go."}}});
    return;
  }
  for (PendingFinalizer& finalizer : object.finalizers) {
    if (finalizer.outlook == Outlook::kAfterOthers) continue;
    ExplainedCause& cause = AddCause(index, CauseOfFinalizer(object, finalizer, is_unsure));
    finalizer.may_be_forced = !is_unsure;
    if (!is_unsure) cause.releases.emplace_back(index, finalizer.name);
  }
}

std::size_t Explanation::Explain(const StoredObject& listed) {
  const auto [entry, is_new] = by_key_.try_emplace(listed.Key(), objects_.size());
  const std::size_t index = entry->second;
  if (!is_new) return index;
  const bool is_terminating = listed.meta.deleted_at.has_value();
  const StoredObject& stored = is_terminating ? *view_.Whole(&listed) : listed;
  StuckObject& stuck = objects_.emplace_back(&stored);
  const std::optional<RootCause> lost = LostNamespace(stored.meta, view_);
  if (lost) AddCause(index, *lost);
  if (!is_terminating && !IsNamespace(stored)) return index;

  JsonDocument document;
  const Object object(stored.Parse(document),
                      {stored.meta.resource.Group(), stored.meta.resource.kind});
  stuck.statements = StatementsOf(stored, object.root().value, view_, is_for_all_);
  path_.push_back(index);
  bool is_unsure = false;
  bool is_answered = is_terminating && FollowFinalizers(index, object, is_unsure);
  Inquiry inquiry{stored, object, view_, options_.now};
  if (IsNamespace(stored)) is_answered = FollowContents(index, inquiry, is_unsure) || is_answered;
  if (stored.Is("", "Pod")) {
    FollowPod(inquiry);
    is_answered = is_answered || inquiry.IsAnswered();
    Take(index, inquiry, "");
  }
  path_.pop_back();
  if (!is_terminating) return index;

  const std::optional<RootCause> refusal = lost || stored.meta.finalizers.empty()
                                               ? std::nullopt
                                               : refusals_.Of(stored, Refusals::Write::kUpdate);
  if (refusal) {
    stuck.notes.push_back(fmt::format("No finalizer can come off {}.", stored.meta.Describe()));
    AddCause(index, *refusal);
  }
  if (!is_answered) AddOwnCauses(index, is_unsure);
  if (stuck.causes.empty() && stuck.waits_on.empty()) {
    AddCause(index,
             {IsNamespace(stored) ? "Nothing shows why the namespace controller has not finished."
                                  : "Nothing shows why the deletion has not finished.",
              {{"If it stays, check that kube-controller-manager is running."}},
              RootCause::Rank::kController});
  }
  return index;
}

std::vector<std::size_t> Explanation::ExplainAll(Duration stuck_after) {
  is_for_all_ = true;
  const Contents& contents = view_.ContentsOf("");
  for (const auto& [what, cause] : contents.failures) view_.unread.emplace(what, cause);
  // A dump that has none says so.
  view_.List({"", "Namespace"});
  std::vector<std::size_t> targets;
  for (const StoredObject* const object : contents.objects) {
    const ObjectMeta& meta = object->meta;
    const bool is_overdue = meta.deleted_at && *meta.deleted_at <= options_.now - stuck_after;
    // Events expire by themselves.
    if (is_overdue || (meta.resource.kind != "Event" && LostNamespace(meta, view_)))
      targets.push_back(Explain(*object));
  }
  too_recent_ = std::ranges::count_if(contents.objects, [&](const StoredObject* each) {
    return each->meta.deleted_at && !by_key_.contains(each->Key());
  });
  return targets;
}

std::vector<std::size_t> Explanation::CausesOf(std::span<const std::size_t> targets) const {
  std::set<std::size_t> seen(std::from_range, targets);
  std::set<std::size_t> found;
  for (std::vector<std::size_t> open(std::from_range, targets); !open.empty();) {
    const StuckObject& object = objects_[open.back()];
    open.pop_back();
    found.insert_range(object.causes);
    std::ranges::copy_if(object.waits_on, std::back_inserter(open),
                         [&](std::size_t next) { return seen.insert(next).second; });
  }
  std::vector ordered(std::from_range, found);
  std::ranges::stable_sort(ordered, {}, [&](std::size_t each) {
    return std::pair(causes_[each].cause.rank, -std::ssize(causes_[each].objects));
  });
  return ordered;
}

}  // namespace clustermark
