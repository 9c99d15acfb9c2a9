#include "explain/statements.h"
#include <algorithm>
#include "base/text.h"

namespace clustermark {
namespace {

constexpr std::size_t kMostEvents = 3;
// Room for a cloud's error with its request id. Some conditions hold a whole log.
constexpr std::size_t kLongestMessage = 600;
// Events are kept for about as long, and one from before may already show the cause.
constexpr std::chrono::hours kEventsBeforeDeletion{1};

bool HasAny(std::string_view text, std::initializer_list<std::string_view> words) {
  const std::string lower = Lowercase(text);
  return std::ranges::any_of(words, [&](std::string_view word) { return lower.contains(word); });
}

// Controllers say it in many ways. A false match only withholds a command that forces.
bool SpeaksOfContents(std::string_view text) {
  for (auto at = text.find("has "); at != std::string_view::npos; at = text.find("has ", at + 1)) {
    if (text.substr(at + 4, 1).find_first_of("123456789") == 0) return true;
  }
  return HasAny(text, {"depend", "notempty", "not empty", "non-empty", "in use", "inuse", "used by",
                       "being used", "referenc", "holds", "contains", "still ha", "still exist",
                       "has data", "data loss", "refusing", "cannot delete", "cannot be deleted"});
}

Statement StatementOf(std::string_view label, std::string_view reason, std::string_view message) {
  const std::string code = fmt::format("{} {}", label, reason);
  return {
      fmt::format("{}: {}", label,
                  Shorten(std::string(Trim(message.empty() ? reason : message)), kLongestMessage)),
      // Our own teardown's Event is about its config, and says nothing of data.
      label != "Event TeardownBlocked" &&
          (HasAny(code, {"blocked"}) || SpeaksOfContents(fmt::format("{} {}", code, message)))};
}

bool IsAboutDeletion(Json condition, Time deleted_at) {
  const std::string_view type = condition["type"].Text();
  const std::string_view status = condition["status"].Text();
  // Some types name a fault, or the deletion itself. The rest name what should be.
  const bool names_fault = HasAny(type, {"block", "fail", "error", "remaining", "stuck", "degraded",
                                         "stalled", "deleting", "terminating", "pending"});
  const bool is_bad = status != (names_fault ? "False" : "True");
  const std::string all =
      fmt::format("{} {} {}", type, condition["reason"].Text(), condition["message"].Text());
  if (HasAny(all, {"delet", "terminat", "terminable", "finaliz", "deprovision", "drain",
                   "uninstall", "cleanup", "teardown"}))
    return is_bad || (!names_fault && !HasAny(type, {"able", "ready", "drained", "complete"}));
  return is_bad && ParseTime(condition["lastTransitionTime"].Text()) >= deleted_at;
}

// The two groups of Events name their fields differently.
Json FirstOf(Json event, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (!event[key].IsUnset()) return event[key];
  }
  return {};
}

std::vector<std::string> SubjectOfWarning(Json event) {
  if (event["type"].Text() != "Warning") return {};
  const Json subject = FirstOf(event, {"involvedObject", "regarding"});
  return {fmt::format("{}/{}/{}", subject["kind"].Text(), subject["namespace"].Text(),
                      subject["name"].Text())};
}

void AddEvents(const ObjectMeta& object, Time since, const KindQuery& query, ClusterView& view,
               std::vector<Statement>& statements) {
  const auto events =
      view.Find(query, SubjectOfWarning,
                fmt::format("{}/{}/{}", object.resource.kind, object.name_space, object.name));
  if (!events || events->empty()) return;
  // The latest of each reason, since a controller repeats its error at each try.
  std::map<std::string, std::pair<Time, Statement>> latest;
  JsonDocument document;
  for (const StoredObject* const stored : *events) {
    const Json event = stored->Parse(document);
    const Time time =
        ParseTime(event["series"]["lastObservedTime"].Text())
            .value_or(
                ParseTime(FirstOf(event, {"lastTimestamp", "eventTime"}).Text()).value_or(since));
    const std::string_view uid = FirstOf(event, {"involvedObject", "regarding"})["uid"].Text();
    if (time < since || !(uid.empty() || object.uid.empty() || uid == object.uid)) continue;
    const std::string reason(event["reason"].Text());
    auto& known = latest[reason];
    if (time >= known.first)
      known = {time,
               StatementOf("Event " + reason, "", FirstOf(event, {"message", "note"}).Text())};
  }
  std::vector ordered(std::from_range, latest | std::views::values);
  std::ranges::stable_sort(ordered, std::greater(), &std::pair<Time, Statement>::first);
  statements.append_range(ordered | std::views::take(kMostEvents) | std::views::values);
}

}  // namespace

std::vector<Statement> StatementsOf(const StoredObject& stored, Json object, ClusterView& view,
                                    bool reads_all_events) {
  std::vector<Statement> statements;
  if (!stored.meta.deleted_at) return statements;
  const Time deleted_at = *stored.meta.deleted_at;
  const Json status = object["status"];
  for (const Json condition : status["conditions"].Items()) {
    if (!IsAboutDeletion(condition, deleted_at) ||
        FirstOf(condition, {"message", "reason"}).IsMissing())
      continue;
    statements.push_back(StatementOf(condition["type"].Text(), condition["reason"].Text(),
                                     condition["message"].Text()));
  }
  for (const char* const key : {"errorMessage", "detachError", "error"}) {
    const std::string_view message =
        (status[key].IsObject() ? status[key]["message"] : status[key]).Text();
    if (!message.empty()) statements.push_back(StatementOf(key, "", message));
  }
  // The Events of an object with no namespace are in `default`.
  std::string place = stored.meta.name_space.empty() ? "default" : stored.meta.name_space;
  if (reads_all_events || !view.api()) place.clear();
  const bool has_only_new_group =
      !view.discovery().Find("", "Event") && view.discovery().Find("events.k8s.io", "Event");
  AddEvents(stored.meta, deleted_at - kEventsBeforeDeletion,
            {.group = has_only_new_group ? "events.k8s.io" : "",
             .kind = "Event",
             .name_space = place,
             .fields = "type=Warning"},
            view, statements);
  return statements;
}

}  // namespace clustermark
