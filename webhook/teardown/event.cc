// Tells the admin of a teardown that cannot finish, in the log and as a Warning Event on the
// parent. A terminating namespace takes no Event, which stops nothing.
#include "base/text.h"
#include "json/tree.h"
#include "teardown/reconciler.h"

namespace clustermark {

namespace {

void PostEvent(const TeardownContext& context, const ObjectMeta& parent, std::string_view reason,
               const std::string& message, const std::stop_token& stop) {
  const std::string now = FormatTime(context.now());
  const JsonTree event = {
      // The same name from every replica and every attempt makes one Event.
      {"metadata", {{"name", fmt::format("clustermark-{}.{}", Lowercase(reason), parent.uid)}}},
      {"involvedObject",
       {{"apiVersion", parent.resource.api_version},
        {"kind", parent.resource.kind},
        {"namespace", parent.name_space},
        {"name", parent.name},
        {"uid", parent.uid}}},
      {"type", "Warning"},
      {"reason", reason},
      {"message", Printable(message)},
      {"source", {{"component", "clustermark"}}},
      {"firstTimestamp", now},
      {"lastTimestamp", now},
      {"count", 1}};
  const Resource events{"v1", "Event", "events"};
  const auto sent = context.client->Send(
      {.method = "POST",
       .target = events.Path(parent.name_space.empty() ? "default" : parent.name_space),
       .body = event.dump()},
      stop);
  if (sent || sent.error().Changed()) return;
  context.log.Warn("cannot record the Event",
                   {{"object", parent.Describe()}, {"error", sent.error().message}});
}

}  // namespace

void ReportBlocked(const TeardownContext& context, const ObjectMeta& parent,
                   std::span<const std::string> kinds, const std::stop_token& stop) {
  const std::string names = FirstFew(kinds, 20);
  context.log.Warn("teardown is blocked", {{"object", parent.Describe()}, {"kinds", names}});
  PostEvent(context, parent, "TeardownBlocked",
            fmt::format("Waiting until the deadline, unable to find {}. Correct the teardown "
                        "config, or the server's rights",
                        names),
            stop);
}

void ReportLeftovers(const TeardownContext& context, const ObjectMeta& parent,
                     std::span<const std::string> left, const std::stop_token& stop) {
  const std::string names = FirstFew(left, 20);
  context.log.Warn("teardown ran out of time", {{"object", parent.Describe()}, {"left", names}});
  PostEvent(context, parent, "TeardownTimedOut", "Released at the deadline, leaving " + names,
            stop);
}

}  // namespace clustermark
