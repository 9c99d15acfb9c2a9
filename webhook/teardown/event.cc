#include "teardown/event.h"

#include <nlohmann/json.hpp>

#include "model/text.h"

namespace clustermark {

void ReportLeftovers(const TeardownContext& context, const Stored& parent,
                     std::span<const std::string> left, const std::stop_token& stop) {
  const std::string names = FirstFew(left, 20);
  context.log.Warn("teardown ran out of time", {{"object", parent.Describe()}, {"left", names}});

  const std::string now = FormatTime(std::chrono::system_clock::now());
  const nlohmann::json event = {
      // The same name from every replica and every attempt makes one Event.
      {"metadata", {{"name", "clustermark-teardown." + parent.uid}}},
      {"involvedObject",
       {{"apiVersion", parent.resource.api_version},
        {"kind", parent.resource.kind},
        {"namespace", parent.name_space},
        {"name", parent.name},
        {"uid", parent.uid}}},
      {"type", "Warning"},
      {"reason", "TeardownTimedOut"},
      {"message", "Released at the deadline, leaving " + names},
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

}  // namespace clustermark
