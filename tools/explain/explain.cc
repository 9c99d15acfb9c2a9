#include "explain/explain.h"
#include <algorithm>
#include <iterator>
#include <map>
#include "base/text.h"
#include "explain/finalizers.h"
#include "kube/list_many.h"
#include "kube/writes.h"
#include "system/threads.h"

namespace clustermark {
namespace {

// One kind's objects in a namespace.
struct KindContents {
  std::vector<Terminating> terminating;
  // Only a sample is kept of those that nobody has deleted.
  std::optional<ObjectMeta> untouched;
  std::size_t untouched_count = 0;
  std::vector<std::string> causes;
};

bool NeedsWholeObject(const Terminating& object) {
  return std::ranges::any_of(object.meta.finalizers, [](const std::string& name) {
    const KnownFinalizer* const known = FindFinalizer(name);
    return known && known->particulars;
  });
}

class Investigation {
 public:
  explicit Investigation(KubeApi& client) : client_(client) {}

  Terminating Examine(const Resource& resource, Json root, bool is_whole) {
    Terminating result{ObjectMeta::Of(resource, root)};
    if (!result.meta.deleted_at) return result;
    const Object object(root, {.group = resource.Group(), .kind = resource.kind});
    for (const std::string& name : result.meta.finalizers) {
      PendingFinalizer& hold = result.holds.emplace_back(name, WhoClears(name, object.metadata()));
      hold.if_forced = WhatLeaks(name);
      const KnownFinalizer* const known = FindFinalizer(name);
      if (!known) continue;
      if (known->particulars && is_whole) {
        hold.waits_for =
            known->particulars({object, std::bind_front(&Investigation::IsAbsent, this)});
      }
      if (hold.waits_for.empty()) hold.waits_for.emplace_back(known->waits_for);
    }
    return result;
  }

  std::vector<KindContents> ListContents(std::vector<Query> queries,
                                         std::vector<ListFailure>& list_failures) {
    std::vector<KindContents> kinds(queries.size());
    list_failures.append_range(ListMany(client_, queries, [&](std::size_t i, Json object) {
      if (object["metadata"]["deletionTimestamp"].IsString()) {
        kinds[i].terminating.push_back(Examine(queries[i].resource, object, false));
      } else if (kinds[i].untouched_count++ == 0) {
        kinds[i].untouched = ObjectMeta::Of(queries[i].resource, object);
      }
    }));
    ParallelFor(queries.size(), kCallsAtOnce, [&](std::size_t i) {
      if (std::ranges::none_of(kinds[i].terminating, NeedsWholeObject)) return;
      queries[i].metadata_only = false;
      std::vector<Terminating> detailed;
      const auto listed = client_.List(queries[i], [&](Json object) {
        Terminating examined = Examine(queries[i].resource, object, true);
        if (examined.meta.deleted_at) detailed.push_back(std::move(examined));
      });
      if (listed) kinds[i].terminating = std::move(detailed);
    });
    return kinds;
  }

  // Dry runs find a dead webhook however it is addressed. One object stands for its kind.
  void ProbeUpdate(const ObjectMeta& object, std::vector<std::string>& causes) {
    if (object.finalizers.empty()) return;
    NoteRefusal(TryUpdate(client_, object), "No finalizer can come off", object, causes);
  }

  void ProbeKind(KindContents& kind, bool namespace_is_terminating) {
    if (!kind.terminating.empty()) ProbeUpdate(kind.terminating.front().meta, kind.causes);
    if (!kind.untouched || !namespace_is_terminating) return;
    kind.causes.push_back(
        fmt::format("The namespace controller has not yet deleted {} of {}, such as {}.",
                    Count(kind.untouched_count, "object"), kind.untouched->resource.FullName(),
                    Quote(kind.untouched->name)));
    NoteRefusal(Delete(client_, *kind.untouched, {.dry_run = true}), "Nobody can delete",
                *kind.untouched, kind.causes);
  }

 private:
  static void NoteRefusal(const ApiResult<>& tried, std::string_view effect,
                          const ObjectMeta& object, std::vector<std::string>& causes) {
    if (tried || tried.error().NotFound()) return;
    const std::string& message = tried.error().message;
    if (message.contains("webhook") || message.contains("AdmissionPolicy")) {
      causes.push_back(fmt::format("{} {}: {}. Repair or remove what refuses it.", effect,
                                   object.Describe(), message));
    } else if (tried.error().Forbidden()) {
      causes.push_back(
          fmt::format("Not tested whether a webhook blocks {}: {}.", object.Describe(), message));
    }
  }

  bool IsAbsent(const std::string& path) {
    const std::scoped_lock lock(mutex_);
    const auto [known, is_new] = absent_.try_emplace(path);
    if (is_new) {
      const auto found = client_.Get(path);
      known->second = !found && found.error().NotFound();
    }
    return known->second;
  }

  KubeApi& client_;
  std::mutex mutex_;
  std::map<std::string, bool> absent_;
};

void AddNamespaceCauses(Json name_space, const Discovery& discovery,
                        std::vector<std::string>& causes) {
  for (const auto& [api_version, cause] : discovery.list_failures) {
    causes.push_back(fmt::format(
        "The API service for {} is unavailable ({}), and no namespace finishes without it. Repair "
        "it, or delete it if its server is gone for good: see `kubectl get apiservices`.",
        api_version, cause));
  }
  for (const Json condition : name_space["status"]["conditions"].Items()) {
    if (condition["status"].Text() != "True" || !condition["type"].Text().ends_with("Failure")) {
      continue;
    }
    causes.push_back(fmt::format("The namespace controller says: {}", condition["message"].Text()));
  }
  for (const std::string& finalizer : name_space["spec"]["finalizers"].Strings()) {
    if (finalizer == "kubernetes") continue;
    causes.push_back(fmt::format("spec.finalizers holds {}, which its own controller must remove.",
                                 Quote(finalizer)));
  }
}

}  // namespace

Explanation Explain(KubeApi& client, const Discovery& discovery, const Target& target) {
  Investigation investigation(client);
  const ObjectMeta& stored = target.meta;
  const bool is_terminating = stored.deleted_at.has_value();
  Explanation explanation{investigation.Examine(stored.resource, target.document.root(), true)};
  if (is_terminating) investigation.ProbeUpdate(stored, explanation.causes);
  if (stored.resource.FullName() != "namespaces") return explanation;

  if (is_terminating) AddNamespaceCauses(target.document.root(), discovery, explanation.causes);
  explanation.list_failures = discovery.list_failures;
  std::vector<KindContents> kinds = investigation.ListContents(
      EveryKind(discovery, stored.name, {"list", "delete"}), explanation.list_failures);
  ParallelFor(kinds.size(), kCallsAtOnce,
              [&](std::size_t i) { investigation.ProbeKind(kinds[i], is_terminating); });
  for (KindContents& kind : kinds) {
    std::ranges::move(kind.terminating, std::back_inserter(explanation.contents));
    explanation.causes.append_range(kind.causes);
  }
  return explanation;
}

}  // namespace clustermark
