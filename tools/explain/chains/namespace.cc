// A namespace waits for all that is in it, and for every API service to say that nothing is.
#include "base/object_name.h"
#include "base/text.h"
#include "explain/chains.h"
#include "explain/refusals.h"

namespace clustermark {
namespace {

constexpr const char* kApiServices = "apiregistration.k8s.io";

RootCause DeadApiService(std::string_view api_version, std::string_view fault,
                         const StoredObject* stored) {
  RootCause cause{
      .text = fmt::format("The API service for {} is unavailable ({}), and no namespace finishes "
                          "without it.",
                          api_version, fault),
      .rank = RootCause::Rank::kApiDown};
  JsonDocument document;
  const Json service = stored ? stored->Parse(document)["spec"]["service"] : Json();
  if (!stored || !service.IsObject()) {
    cause.steps = {{"Bring back the server that `kubectl get apiservices` names for it."}};
    return cause;
  }
  cause.steps = {
      {fmt::format("Bring back the server behind {}.",
                   DescribeObject("Service", service["namespace"].Text(), service["name"].Text()))},
      {"Only if that server is gone for good. Its API goes too, and what it stores is never "
       "cleaned up.",
       Kubectl("delete", stored->meta), true}};
  return cause;
}

void AddDeadApiServices(Inquiry& inquiry) {
  ClusterView& view = inquiry.view;
  JsonDocument document;
  for (const auto& [api_version, fault] : view.discovery().list_failures) {
    const std::string_view group = GroupOf(api_version);
    const std::string name =
        fmt::format("{}.{}", api_version.substr(api_version.find('/') + 1), group);
    const StoredObject* const service = view.Get(kApiServices, "APIService", "", name).object;
    const Json available = service ? ConditionOf(service->Parse(document), "Available") : Json();
    inquiry.causes.push_back(DeadApiService(
        api_version, available["status"].Text() == "False" ? available["message"].Text() : fault,
        service));
  }
  if (view.api()) return;
  const auto if_down = [](Json service) {
    return std::vector<std::string>{
        std::string(ConditionOf(service, "Available")["status"].Text())};
  };
  const auto down = view.Find({kApiServices, "APIService"}, if_down, "False");
  for (const StoredObject* const service : down.value_or(StoredObjects())) {
    const Json root = service->Parse(document);
    inquiry.causes.push_back(DeadApiService(
        fmt::format("{}/{}", root["spec"]["group"].Text(), root["spec"]["version"].Text()),
        ConditionOf(root, "Available")["message"].Text(), service));
  }
  const Json failure =
      ConditionOf(inquiry.object.root().value, "NamespaceDeletionDiscoveryFailure");
  if (inquiry.causes.empty() && failure["status"].Text() == "True")
    inquiry.causes.push_back(DeadApiService("an API group", failure["message"].Text(), nullptr));
}

// The kind cannot even be listed while the webhook that converts its versions is down.
void AddDeadConversions(const Contents& contents, Inquiry& inquiry) {
  JsonDocument document;
  for (const ListFailure& failure : contents.failures) {
    if (failure.what.contains('/') || !failure.what.contains('.')) continue;
    const Presence definition =
        inquiry.view.Get("apiextensions.k8s.io", "CustomResourceDefinition", "", failure.what);
    if (!definition.object) continue;
    const Json service = definition.object->Parse(
        document)["spec"]["conversion"]["webhook"]["clientConfig"]["service"];
    const std::string fault = FaultOfService(service, inquiry.view);
    if (fault.empty()) continue;
    inquiry.causes.push_back(
        {fmt::format("Nobody can list {}, whose conversion webhook is down: {}.", failure.what,
                     fault),
         {{"Bring back the operator that serves that webhook."}},
         RootCause::Rank::kApiDown});
  }
}

// The namespace controller writes "KIND has N resource instances" for each kind that remains.
void NoteKindsThatTheDumpLacks(const Contents& contents, Inquiry& inquiry) {
  const Json remaining = ConditionOf(inquiry.object.root().value, "NamespaceContentRemaining");
  const std::vector<std::string_view> words = Split(remaining["message"].Text(), ' ');
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i] != "has") continue;
    const std::string_view kind = words[i - 1].substr(0, words[i - 1].find_last_not_of('.') + 1);
    const auto is_of_kind = [&](const StoredObject* each) {
      return each->meta.resource.FullName() == kind;
    };
    if (std::ranges::any_of(contents.objects, is_of_kind)) continue;
    inquiry.view.unread.emplace(kind, "the dump has none");
    inquiry.causes.push_back(
        {fmt::format("Objects of {} remain, which the dump lacks.", kind),
         {{fmt::format("Add them to the dump, with `oc get {} -A -o yaml`.", ShellWord(kind))}}});
  }
}

}  // namespace

void FollowNamespace(Inquiry& inquiry) {
  const Contents& contents = inquiry.ContentsOf(inquiry.stored.meta.name);
  std::ranges::copy_if(contents.objects, std::back_inserter(inquiry.blockers),
                       [](const StoredObject* each) { return each->meta.deleted_at.has_value(); });
  if (!inquiry.stored.meta.deleted_at) return;
  AddDeadApiServices(inquiry);
  AddDeadConversions(contents, inquiry);
  if (!inquiry.view.api()) NoteKindsThatTheDumpLacks(contents, inquiry);
}

std::optional<RootCause> LostNamespace(const ObjectMeta& object, ClusterView& view) {
  const std::string& name = object.name_space;
  if (name.empty()) return std::nullopt;
  // Having no right to read namespaces does not make the explanation partial.
  const bool was_unread = view.unread.contains("namespaces");
  const bool is_absent = view.Get("", "Namespace", "", name).is_absent;
  if (!was_unread) view.unread.erase("namespaces");
  if (!is_absent) return std::nullopt;
  return RootCause{
      fmt::format("Namespace {} {}. It was forced away, and its objects remain but take no write.",
                  name, GoneWording(view)),
      // If the namespace exists after all, creating it fails, and nothing is deleted.
      {{.text = "Create it again and delete it, which deletes all that was left in it.",
        .command = "kubectl create namespace " + ShellWord(name),
        .then = "kubectl delete --wait=false namespace " + ShellWord(name)}},
      RootCause::Rank::kNamespaceGone};
}

}  // namespace clustermark
