#include "orphans/state.h"
#include "base/text.h"

namespace clustermark {
namespace {

// An install makes its network and roles well within an hour before its first instance. The rest
// allows for a slow image upload, and for a retry.
constexpr auto kInstallTime = std::chrono::hours(3);

bool NamesControlPlane(std::string_view text) {
  const std::string words = "-" + Lowercase(text) + "-";
  return words.contains("-master-") || words.contains("-control-plane-") ||
         words.contains("-controlplane-");
}

bool IsControlPlane(const CloudResource& instance, const Footprint& footprint) {
  const std::string_view id = footprint.cluster.id;
  // The cluster's own name may hold the word. Other kinds of Kubernetes have masters too.
  const auto has_role = [&](std::string_view text) {
    if (text.starts_with(id)) return NamesControlPlane(text.substr(id.size()));
    return footprint.other_kind.empty() && NamesControlPlane(text);
  };
  return has_role(instance.name) || std::ranges::any_of(instance.Details("role"), has_role) ||
         instance.TagValue("sigs.k8s.io/cluster-api-provider-aws/role") == "control-plane";
}

// Instances that someone made by hand have neither the mark nor the name. A stranger may well use
// a dead cluster's network, but hardly its volumes or its folder.
std::string OutsideUser(const Footprint& footprint, const Account& account) {
  const std::span<const CloudResource> resources = account.inventory.resources;
  for (const std::size_t index : footprint.resources) {
    const CloudResource& resource = resources[index];
    if (!IsOneOf(resource.kind, {"Volume", "Disk", "Folder"})) continue;
    if (const auto unlisted = account.graph.nodes()[index].unlisted_holder; !unlisted.empty()) {
      return fmt::format("its {} is attached to {}, which no listing shows", resource.Describe(),
                         Quote(unlisted));
    }
    for (const std::size_t user : account.holders[index]) {
      if (resources[user].is_instance && account.owners.Of(user).empty()) {
        return fmt::format("its {} is in use by {}, which carries no cluster's id",
                           resource.Describe(), resources[user].Describe());
      }
    }
  }
  return "";
}

std::ptrdiff_t CountInstallersNames(const Footprint& footprint, const Account& account) {
  return std::ranges::count_if(footprint.resources, [&](std::size_t index) {
    return HasInstallersName(account.inventory.resources[index].name, footprint.cluster.id);
  });
}

// Where the installer named nothing, people made the machines, and named them as they liked.
const CloudResource* PossibleMaster(const Footprint& footprint, const Account& account) {
  if (account.unowned_masters.empty() || CountInstallersNames(footprint, account) > 0)
    return nullptr;
  for (const std::size_t index : footprint.resources) {
    const auto found = account.unowned_masters.find(account.inventory.resources[index].project);
    if (found != account.unowned_masters.end()) return found->second;
  }
  return nullptr;
}

// As in `billing-sqldb-api`. An install leaves many names, and most suffixes have a digit.
bool MayBeAWord(const Footprint& footprint, const Account& account) {
  const std::string_view id = footprint.cluster.id;
  return footprint.is_guessed &&
         id.find_first_of("0123456789", id.rfind('-') + 1) == std::string_view::npos &&
         CountInstallersNames(footprint, account) < 3;
}

// Empty if nothing casts doubt on a cluster that has no instance.
std::string DoubtOfDeath(const Footprint& footprint, const Account& account,
                         std::optional<Duration> youngest) {
  if (!footprint.elsewhere.empty()) return footprint.elsewhere;
  if (std::string user = OutsideUser(footprint, account); !user.empty()) return user;
  if (const CloudResource* const master = PossibleMaster(footprint, account))
    return fmt::format("{} carries no cluster's id, and may be its own", master->Describe());
  if (MayBeAWord(footprint, account))
    return "only a name suggests this id, and its suffix may be a word";
  if (youngest && *youngest < kInstallTime) {
    return fmt::format("its newest resource is only {} old, as during an install",
                       FormatAge(*youngest));
  }
  return "";
}

}  // namespace

std::string_view ToString(State state) {
  constexpr std::array kWords = {"orphaned", "unsure", "live"};
  return kWords.at(std::to_underlying(state));
}

std::string WhyInstancesAreUnknown(const Account& account, const Report& report) {
  const Inventory& inventory = account.inventory;
  const Cloud::Traits& traits = account.cloud.traits();
  if (!inventory.listings.contains(traits.instances)) return "no listing shows the instances";
  if (!report.errors.empty()) return "a listing that could not be read may hold its instances";
  auto instances = inventory.resources | std::views::filter(&CloudResource::is_instance);
  if (traits.hides_failures && !inventory.is_collected && instances.empty())
    return "the listing of instances is empty, and only --collect can tell that from a failed call";
  const auto lacks_marks = [](const CloudResource& instance) { return !instance.tags; };
  return std::ranges::any_of(instances, lacks_marks) ? "no listing shows the instances' marks" : "";
}

FoundCluster Judge(const Footprint& footprint, const Account& account, const Question& question,
                   std::string_view unknown_instances) {
  FoundCluster found{footprint.cluster};
  const CloudResource* control_plane = nullptr;
  std::size_t described = 0;
  std::size_t mentioned = 0;
  std::optional<Duration> youngest;
  for (const std::size_t index : footprint.resources) {
    const CloudResource& resource = account.inventory.resources[index];
    found.gibibytes += resource.gibibytes;
    if (const auto created =
            resource.created.empty() ? std::nullopt : ParseTime(resource.created)) {
      const auto age = std::chrono::floor<Duration>(question.now - *created);
      found.created = std::min(found.created.value_or(*created), *created);
      youngest = std::min(youngest.value_or(age), age);
    }
    if (!resource.is_instance) continue;
    const bool is_described = resource.entry == CloudResource::Entry::kFull;
    ++(is_described ? described : mentioned);
    if (is_described && !control_plane && IsControlPlane(resource, footprint))
      control_plane = &resource;
  }
  const auto as = [&](State state, std::string_view reason) {
    found.state = state;
    found.reason = reason;
    return found;
  };
  if (question.live.contains(Lowercase(footprint.cluster.id)))
    return as(State::kLive, "it was given as live");
  if (control_plane)
    return as(State::kLive, "it has the control-plane instance " + control_plane->name);
  if (!footprint.other_kind.empty()) return as(State::kUnsure, footprint.other_kind);
  if (described > 0) {
    return as(State::kUnsure,
              fmt::format("it has only workers ({}): destroy may have missed them, or its control "
                          "plane is hosted elsewhere",
                          described));
  }
  if (!unknown_instances.empty()) return as(State::kUnsure, unknown_instances);
  if (mentioned > 0)
    return as(State::kUnsure, "it is said to have instances that the listing of instances lacks");
  const std::string doubt = DoubtOfDeath(footprint, account, youngest);
  return doubt.empty() ? as(State::kOrphaned, "it has no instance") : as(State::kUnsure, doubt);
}

}  // namespace clustermark
