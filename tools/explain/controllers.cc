#include "explain/controllers.h"
#include <fmt/ranges.h>
#include "base/text.h"
#include "explain/target.h"

namespace clustermark {
namespace {

// A shorter word is in too many names.
constexpr std::size_t kShortestWord = 4;

// These are people's tools, or the names that many a controller's binary has.
bool NamesAController(std::string_view manager) {
  return manager.size() >= kShortestWord && !manager.starts_with("kubectl") &&
         !IsOneOf(manager, {"manager", "main", "controller", "operator", "helm", "Mozilla",
                            "Go-http-client", "OpenAPI-Generator", "argocd-controller", "unknown"});
}

// The most specific first.
std::vector<std::string> WordsOfDomain(std::string_view finalizer) {
  std::vector<std::string> words;
  for (const std::string_view word : Split(finalizer.substr(0, finalizer.find('/')), '.')) {
    if (word.size() >= kShortestWord &&
        !IsOneOf(word,
                 {"finalizer", "finalizers", "kubernetes", "openshift", "x-k8s", "operator",
                  "operators", "controller", "cluster", "redhat", "cloud", "apps", "cleanup"})) {
      words.push_back(Lowercase(word));
    }
  }
  return words;
}

}  // namespace

std::optional<const StoredObject*> Controllers::FindWorkload(std::span<const std::string> words) {
  StoredObjects workloads;
  for (const std::string_view kind : kWorkloadKinds) {
    const StoredObjects* const listed =
        view_.List({.group = "apps", .kind = std::string(kind), .metadata_only = true});
    if (listed) workloads.append_range(*listed);
    // Nearly every controller is a Deployment.
    if (!listed && kind == kWorkloadKinds.front()) return std::nullopt;
  }
  for (const std::string& word : words) {
    // The very name, then a name that says it is a controller, then any.
    const auto distance = [&](const StoredObject* each) {
      const std::string& name = each->meta.name;
      const bool controls = name.contains("operator") || name.contains("controller");
      return std::tuple(!name.contains(word), name != word, !controls, name.size());
    };
    const auto best = std::ranges::min_element(workloads, {}, distance);
    if (best != workloads.end() && (*best)->meta.name.contains(word)) return view_.Whole(*best);
  }
  return nullptr;
}

void Controllers::AddState(std::span<const std::string> words, Controller& controller) {
  const auto found = words.empty() ? std::nullopt : FindWorkload(words);
  if (!found) return;
  if (!*found) {
    controller.state =
        fmt::format("No workload {}has {} in its name.", view_.api() ? "" : "in the dump ",
                    fmt::join(words | std::views::transform(Quote), " or "));
    controller.repair.text =
        "If its operator was removed, install it again, and it will finish the clean-up.";
    return;
  }
  const ObjectMeta& workload = (*found)->meta;
  JsonDocument document;
  const Json root = (*found)->Parse(document);
  const auto ready = root["status"]["readyReplicas"].Integer().value_or(
      root["status"]["numberReady"].Integer().value_or(0));
  const std::string logs = fmt::format("Read its log, with `{}`.", Kubectl("logs", workload));
  if (root["spec"]["replicas"].Integer() == 0) {
    controller.state = workload.Describe() + " is scaled to 0.";
    controller.repair = {"Scale it up, unless it was stopped on purpose.",
                         Kubectl("scale --replicas 1", workload)};
  } else if (ready == 0) {
    controller.state = workload.Describe() + " has no ready Pod.";
    controller.repair = {"Get that workload to run. " + logs};
  } else {
    controller.state = workload.Describe() + " runs.";
    controller.repair = {logs};
  }
}

const Controller& Controllers::Of(const StoredObject& object, const std::string& finalizer) {
  const auto recorded = object.managers.find(finalizer);
  const std::string manager = recorded == object.managers.end() ? "" : recorded->second;
  const auto [entry, is_new] = known_.try_emplace({finalizer, manager});
  Controller& controller = entry->second;
  if (!is_new) return controller;
  controller.known = FindFinalizer(finalizer);
  std::vector<std::string> words;
  if (controller.known) {
    controller.description = controller.known->cleared_by;
    if (!controller.known->workload.empty()) words.emplace_back(controller.known->workload);
  } else {
    words = WordsOfDomain(finalizer);
    if (NamesAController(manager)) words.insert(words.begin(), manager);
    controller.description =
        manager.empty() ? "unknown, and no field manager is recorded for it"
                        : fmt::format("unknown; the field manager {} set it", Quote(manager));
    if (!words.empty())
      controller.description +=
          fmt::format(". As a guess, the controller of {}", Quote(words.front()));
  }
  controller.repair.text = "See that its controller runs, and what its log says.";
  AddState(words, controller);
  return controller;
}

}  // namespace clustermark
