#include "explain/refusals.h"
#include "base/object_name.h"
#include "base/text.h"
#include "install/installation.h"
#include "json/tree.h"
#include "kube/selector.h"
#include "kube/writes.h"

namespace clustermark {
namespace {

using Write = Refusals::Write;

// Each takes a few milliseconds. Past this many, one object stands for its namespace.
constexpr std::size_t kMostSingleDryRuns = 200;

bool HasRuleFor(Json rules, const Resource& resource, Write write) {
  const auto covers = [](Json list, std::string_view value) {
    return list.HasItem("*") || list.HasItem(value);
  };
  return std::ranges::any_of(rules.Items(), [&](Json rule) {
    return covers(rule["operations"], write == Write::kUpdate ? "UPDATE" : "DELETE") &&
           covers(rule["apiGroups"], resource.Group()) &&
           (covers(rule["resources"], resource.plural) || rule["resources"].HasItem("*/*")) &&
           rule["scope"].Text() != (resource.namespaced ? "Cluster" : "Namespaced");
  });
}

std::vector<std::string> ServiceOfReadySlice(Json slice) {
  if (CountReady(slice) == 0) return {};
  return {std::string(slice["metadata"]["labels"]["kubernetes.io/service-name"].Text())};
}

}  // namespace

std::string FaultOfService(Json reference, ClusterView& view) {
  if (!reference.IsObject()) return "";
  const std::string name_space(reference["namespace"].Text());
  const std::string name(reference["name"].Text());
  const std::string described = "its " + DescribeObject("Service", name_space, name);
  if (view.Get("", "Namespace", "", name_space).is_absent)
    return fmt::format("{} {}", described, GoneWording(view));
  const Presence service = view.Get("", "Service", name_space, name);
  if (service.is_absent) return fmt::format("{} {}", described, GoneWording(view));
  JsonDocument document;
  if (!service.object || service.object->Parse(document)["spec"]["type"].Text() == "ExternalName")
    return "";
  const auto ready =
      view.Find({"discovery.k8s.io", "EndpointSlice", name_space}, ServiceOfReadySlice, name);
  return ready && ready->empty() ? described + " has no ready endpoint" : "";
}

void Refusals::ReadHooks() {
  const StoredObjects* const policies =
      sends_dry_runs_ ? view_.List({"admissionregistration.k8s.io", "ValidatingAdmissionPolicy"})
                      : nullptr;
  for (const StoredObject* const policy : policies ? *policies : StoredObjects())
    policy_rules_.push_back(
        policy->Parse(documents_.emplace_back())["spec"]["matchConstraints"]["resourceRules"]);
  std::vector<Hook>& hooks = hooks_.emplace();
  for (const Resource& kind : RegistrationKinds()) {
    const StoredObjects* const listed = view_.List({std::string(kind.Group()), kind.kind});
    for (const StoredObject* const registration : listed ? *listed : StoredObjects()) {
      for (const Json webhook : registration->Parse(documents_.emplace_back())["webhooks"].Items())
        hooks.emplace_back(registration, webhook);
    }
  }
}

Refusals::Hooks Refusals::HooksFor(const StoredObject& object, Write write) {
  if (!hooks_) ReadHooks();
  const ObjectMeta& meta = object.meta;
  const auto [entry, is_new] = by_kind_.try_emplace({meta.resource.FullName(), write});
  for (const Hook& hook :
       is_new&& hooks_ ? std::span<const Hook>(*hooks_) : std::span<const Hook>()) {
    if (HasRuleFor(hook.webhook["rules"], meta.resource, write)) entry->second.push_back(&hook);
  }
  Hooks hooks = entry->second;
  if (hooks.empty()) return hooks;
  JsonDocument own;
  JsonDocument around;
  const Json labels = object.Parse(own)["metadata"]["labels"];
  const StoredObject* name_space = object.Is("", "Namespace") ? &object : nullptr;
  if (meta.resource.namespaced) name_space = view_.Get("", "Namespace", "", meta.name_space).object;
  const Json namespace_labels =
      name_space ? name_space->Parse(around)["metadata"]["labels"] : Json();
  std::erase_if(hooks, [&](const Hook* hook) {
    return (!object.json.empty() && !MatchesSelector(hook->webhook["objectSelector"], labels)) ||
           (name_space && !MatchesSelector(hook->webhook["namespaceSelector"], namespace_labels));
  });
  return hooks;
}

RootCause Refusals::Dead(const Hook& hook, std::string_view error) {
  const Json target = hook.webhook["clientConfig"];
  const std::string server = target["service"].IsObject()
                                 ? DescribeObject("Service", target["service"]["namespace"].Text(),
                                                  target["service"]["name"].Text())
                                 : "its URL";
  const std::string fault = FaultOfService(target["service"], view_);
  return {
      fmt::format("The webhook {} of {} is down, and refuses the writes that a deletion needs: {}.",
                  hook.webhook["name"].Text(), hook.registration->meta.Describe(),
                  fault.empty() ? error : fault),
      {{fmt::format("Bring back the server behind {}.", server)},
       {"Only if that server is gone for good. Nothing then checks what its webhooks checked.",
        Kubectl("delete", hook.registration->meta), true}},
      RootCause::Rank::kWritesRefused};
}

// A missing right and a policy's denial are both a 403, and only the authorizer can tell them
// apart.
bool Refusals::IsAllowed(const ObjectMeta& object, Write write) const {
  JsonTree review = {{"apiVersion", "authorization.k8s.io/v1"},
                     {"kind", "SelfSubjectAccessReview"}};
  review["spec"]["resourceAttributes"] = {{"verb", write == Write::kUpdate ? "patch" : "delete"},
                                          {"group", object.resource.Group()},
                                          {"resource", object.resource.plural},
                                          {"namespace", object.name_space},
                                          {"name", object.name}};
  const auto answer =
      view_.api()->Send({.method = "POST",
                         .target = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
                         .body = DumpJson(review)});
  return answer && answer->root()["status"]["allowed"].IsTrue();
}

std::optional<RootCause> Refusals::Diagnose(const StoredObject& object, Write write,
                                            const Hooks& hooks) {
  // Nothing here evaluates CEL, so only a dry run can speak for a webhook that has conditions.
  const Hooks certain(std::from_range, hooks | std::views::filter([](const Hook* hook) {
                                         return hook->webhook["failurePolicy"].Text() != "Ignore" &&
                                                hook->webhook["matchConditions"].Items().empty();
                                       }));
  for (const Hook* const hook : certain) {
    if (dead_.contains(hook)) return dead_.at(hook);
  }
  ApiResult<> tried = std::unexpected(ApiError());
  if (sends_dry_runs_) {
    tried = write == Write::kUpdate ? TryUpdate(*view_.api(), object.meta)
                                    : Delete(*view_.api(), object.meta, {.dry_run = true});
  }
  if (tried || std::ranges::contains(std::array{404, 409, 429}, tried.error().status))
    return std::nullopt;
  const auto& [status, message, dropped] = tried.error();
  if (status == 0 || (status == 403 && !IsAllowed(object.meta, write))) {
    for (const Hook* const hook : certain) {
      if (!FaultOfService(hook->webhook["clientConfig"]["service"], view_).empty())
        return dead_.emplace(hook, Dead(*hook, "")).first->second;
    }
    return std::nullopt;
  }
  // The API server writes these words itself, before any text of the object's or the webhook's.
  for (const Hook* const hook : hooks) {
    const std::string_view name = hook->webhook["name"].Text();
    if (status == 500 && message.starts_with(fmt::format(
                             "Internal error occurred: failed calling webhook \"{}\"", name)))
      return dead_.emplace(hook, Dead(*hook, message.substr(message.rfind(": ") + 2)))
          .first->second;
    if (!message.starts_with(fmt::format("admission webhook \"{}\" denied", name))) continue;
    return RootCause{
        fmt::format("A webhook of {} refuses the write that a deletion needs: {}",
                    hook->registration->meta.Describe(), message),
        {{"Do what it asks, or have its owner exempt objects that are being deleted."}},
        RootCause::Rank::kWritesRefused};
  }
  // Without the object's name, one policy is one cause.
  const std::string named =
      fmt::format("{} \"{}\" is forbidden: ", object.meta.resource.FullName(), object.meta.name);
  return RootCause{fmt::format("The API server refuses the write that a deletion needs: {}",
                               message.substr(message.starts_with(named) ? named.size() : 0)),
                   {{"Correct what that names."}},
                   RootCause::Rank::kWritesRefused};
}

std::optional<RootCause> Refusals::Of(const StoredObject& object, Write write) {
  const ObjectMeta& meta = object.meta;
  const Hooks hooks = HooksFor(object, write);
  const bool is_guarded = !hooks.empty() || std::ranges::any_of(policy_rules_, [&](Json rules) {
    return HasRuleFor(rules, meta.resource, write);
  });
  std::string scope = is_guarded ? meta.name_space : "";
  if (is_guarded && passed_.size() < kMostSingleDryRuns) scope += "/" + meta.name;
  const std::tuple key(meta.resource.FullName(), write, hooks, scope);
  if (passed_.contains(key)) return std::nullopt;
  std::optional<RootCause> refusal = Diagnose(object, write, hooks);
  if (!refusal) passed_.insert(key);
  return refusal;
}

}  // namespace clustermark
