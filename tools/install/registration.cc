// Compares a stored webhook configuration with the one that this release ships.
#include <algorithm>
#include "install/diagnosis.h"
#include "install/shipped.h"
#include "yaml/document.h"

namespace clustermark {
namespace {

// The API server fills in defaults, so a stored map may have more keys than a shipped one.
bool Covers(Json stored, Json shipped) {
  if (shipped.IsObject()) {
    return std::ranges::all_of(shipped.Members(), [&](const Json::Member& member) {
      return Covers(stored[member.key], member.value);
    });
  }
  if (shipped.IsArray()) return std::ranges::equal(stored.Items(), shipped.Items(), Covers);
  return stored.Dump() == shipped.Dump();
}

void CompareWebhook(Json stored, Json shipped, bool enforce, std::vector<std::string>& faults) {
  const auto add = [&](std::string_view fault) {
    faults.push_back(fmt::format("{} {}", shipped["name"].Text(), fault));
  };
  if (stored.IsMissing()) {
    add("is missing");
    return;
  }
  for (const std::string_view key : {"rules", "matchConditions", "sideEffects"}) {
    if (!Covers(stored[key], shipped[key])) add(fmt::format("has changed or lost its {}", key));
  }
  for (const std::string_view key : {"namespaceSelector", "objectSelector"}) {
    const bool is_same = shipped[key].IsMissing() ? stored[key].Members().empty()
                                                  : Covers(stored[key], shipped[key]);
    if (!is_same) add(fmt::format("has another {}", key));
  }
  if (shipped["failurePolicy"].Text() == "Ignore" &&
      stored["timeoutSeconds"].Integer() > shipped["timeoutSeconds"].Integer()) {
    add(fmt::format("waits {} s for a hung server, not {}", stored["timeoutSeconds"].Dump(),
                    shipped["timeoutSeconds"].Dump()));
  }
  const std::string_view wanted = enforce ? shipped["failurePolicy"].Text() : "Ignore";
  if (stored["failurePolicy"].Text() != wanted) {
    add(fmt::format("has the failurePolicy {}, not {}", stored["failurePolicy"].Describe(),
                    wanted));
  }
}

}  // namespace

std::vector<std::string> RegistrationFaults(std::string_view kind, Json stored, bool enforce) {
  std::vector<std::string> faults;
  const JsonItems webhooks = stored["webhooks"].Items();
  ForEachDocument(kShippedManifest, [&](const Document& document) {
    if (document.root()["kind"].Text() != kind) return;
    for (const Json shipped : document.root()["webhooks"].Items()) {
      const auto same = std::ranges::find(webhooks, shipped["name"].Text(),
                                          [](Json webhook) { return webhook["name"].Text(); });
      CompareWebhook(same == webhooks.end() ? Json() : *same, shipped, enforce, faults);
    }
  }).value();
  return faults;
}

}  // namespace clustermark
