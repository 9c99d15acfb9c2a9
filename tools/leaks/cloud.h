// All that `leaks` and `orphans` know of one cloud: its listings, the references to its resources,
// what destroy matches there, and its commands. Shared code names no cloud, but goes by some
// kinds of resource, such as `Volume` and `Lock`.
#pragma once

#include "json/tree.h"
#include "leaks/cloud_resource.h"
#include "leaks/owners.h"
#include "leaks/usage.h"
#include "model/cloud_facts.h"
#include "model/cluster.h"
#include "platform/marks.h"
#include "scan/scanner.h"
#include "system/process.h"

namespace clustermark {

class Graph;

// One call of the cloud's own command line.
struct Listing {
  // Its output is saved as NAME.json.
  std::string_view name;
  // Listings that are needed together share this.
  std::string_view group;
  Program program;
  // For a call that is made once for each of some items, whose name is its last word.
  struct Each {
    // What stands for that word in a printed command.
    std::string placeholder;
    // The earlier listing that has the items. Without one, only the user makes the call.
    std::string_view listing;
    std::vector<std::string> (*items_of)(Json listing) = nullptr;
  };
  std::optional<Each> each;

  bool IsCollected() const { return !each || !each->listing.empty(); }
  // As a line for a shell.
  std::string Command() const;
};

// What the listings hold.
struct Inventory {
  std::vector<CloudResource> resources;
  // The name of each listing that was seen, once for each time.
  std::multiset<std::string, std::less<>> listings;
  // Those of them that were a bare `[]`.
  std::multiset<std::string, std::less<>> empty_listings;
  // --collect made them, so an empty one hides no failure.
  bool is_collected = false;
  // Add() finds each resource's line in its file, which is a quarter of the cost of reading.
  bool keeps_positions = false;
  // The regions or projects whose instances were listed, on a cloud that lists them one by one.
  std::set<std::string, std::less<>> places;
  // What makes the listings unusable together.
  std::vector<std::string> errors;

  void Add(CloudResource resource, const ScannedDocument& scanned, const FieldPath& at);
};

// Where to find the resource behind a use.
struct Lookup {
  // The first that matches anything counts.
  std::vector<Reference> alternatives;
  // The group of listings that must show it. Empty for a guess.
  std::string_view listing;
  // The most that a match shows of who made the resource.
  Origin at_most = Origin::kCreated;
  // The user is a snapshot that the resource keeps inside itself.
  bool is_inner_snapshot = false;
};

// Why destroy would fail to delete a resource.
struct Obstacle {
  std::string cause;
  std::string remedy;
  // Destroy knows no call for this kind, but the resource still goes with what contains it.
  bool is_unknown_kind = false;
};

// What destroy makes of one resource by itself, before any link is followed.
struct Assessment {
  bool is_matched = false;
  // A clause that says why it is matched, or why not.
  std::string reason;
  Ownership ownership;
  // The keys of the tags that match. Empty if taking tags off would not stop the match.
  std::vector<std::string> marks;
  std::optional<Obstacle> obstacle;
  // An owned mark would get it matched.
  bool can_be_marked = false;
  // That mark, unless it is the cloud's mark key with the value `owned`.
  std::string owned_mark;
  // A sentence on the harm that a new mark could do.
  std::string_view mark_risk;
  // A clause on how to stop the match, where no mark does and a copy is not the way.
  std::string_view rescue;
  // What could block its deletion and no listing shows, such as `termination protection`.
  std::string_view unseen;
  // The listings that show what would go with it, or hold it.
  std::span<const std::string_view> tenant_listings;
  // What destroy takes from it though it survives, and no listing shows.
  std::string_view loss;
  // What is missing to tell its fate, with the way to supply it.
  std::string doubt;
  // The command that deletes it, for an identity that ccoctl made for this cluster.
  std::string ccoctl;
};

// The hint for an address that nothing needs once destroy has deleted its user.
inline constexpr std::string_view kNatOnly = "no use but the cluster's NAT";

class Cloud {
 public:
  struct Traits {
    // As in the platform table.
    std::string_view platform;
    // The listing that shows its instances.
    std::string_view instances;
    // What destroy deletes or misses, and no listing shows.
    std::string_view unlisted;
    // The settings that say where to list. With `needs_place`, the first must be known.
    std::vector<std::string_view> places;
    bool needs_place = false;
    // Its tool can print an empty listing, and succeed, when the call failed.
    bool hides_failures = false;
    // A node that was made by hand works there with no mark.
    bool has_unmarked_nodes = false;
    // What the user must add to a metadata.json of ours.
    std::string_view metadata_needs;
  };

  explicit Cloud(Traits traits) : traits_(std::move(traits)) {}
  virtual ~Cloud() = default;

  const Traits& traits() const { return traits_; }
  std::string_view platform() const { return traits_.platform; }
  bool KnowsPlace(const Cluster& cluster) const {
    return !traits_.needs_place || !cluster.destroy.Setting(traits_.places.front()).empty();
  }
  // The key that says `shared`, and usually `owned` too. Empty if nothing can be marked shared.
  virtual std::string MarkKey(const Cluster& cluster) const = 0;

  // In the cluster's region or project, if that is known.
  virtual std::vector<Listing> Listings(const Cluster& cluster) const = 0;
  // The text to save of a listing's run, or why it cannot be trusted.
  virtual Result<std::string> Accept(const Listing& listing, ProgramOutput output) const;
  // Whether a file's first few kilobytes look like one of its listings.
  virtual bool Recognizes(std::string_view head) const = 0;
  // False if the document is no listing of this cloud.
  virtual bool Read(const ScannedDocument& scanned, Inventory& inventory) const = 0;
  // Draws the conclusions that need all the listings. The cluster's id may be empty.
  virtual void Complete(Inventory& inventory, const Cluster& cluster) const = 0;

  virtual std::vector<Lookup> LookupsFor(const Use& use, const Cluster& cluster) const = 0;
  // Who made a resource that the cluster uses through another, by the names that controllers give.
  virtual Origin OriginOf(const CloudResource& used, const CloudResource& through,
                          const Cluster& cluster) const = 0;
  // In the order of the graph's resources.
  virtual std::vector<Assessment> Assess(const Graph& graph, const Cluster& cluster) const = 0;

  // The words of the command that sets the tag, or with no value removes it. None if there is no
  // such command. The tag holds nothing that the cloud's tool would parse.
  virtual std::vector<std::string> TagCommand(const CloudResource& resource, const Cluster& cluster,
                                              const Tag& tag) const = 0;

  // Gives each resource to the clusters whose ids it carries.
  virtual void Attribute(std::span<const CloudResource> resources, Owners& owners) const = 0;
  // Adds the settings that the cluster's resources show, and any doubt that its instances would be
  // in these listings.
  virtual void Locate(Footprint& footprint, const Inventory& inventory) const = 0;
  // The platform's section of a metadata.json. It holds no login.
  virtual Result<JsonTree> MetadataSection(const Cluster& cluster) const = 0;

 private:
  Traits traits_;
};

std::span<const Cloud* const> Clouds();
// Null for a platform whose listings are not read.
const Cloud* FindCloud(std::string_view platform);

std::unexpected<std::string> FailUnread(std::string_view platform);

// The commands of that group of listings, for a sentence.
std::string CommandsOf(const Cloud& cloud, const Cluster& cluster, std::string_view group);
// The names of the listings that --collect would make, and that the inventory lacks. An empty one
// is lacking if it may hide a failure.
std::vector<std::string> MissingListings(const Cloud& cloud, const Inventory& inventory,
                                         const Cluster& cluster);
// The words of a command that has no quoting.
std::vector<std::string> Words(std::string_view command);
// The cluster's name, or else its id without the suffix.
std::string_view ClusterName(const Cluster& cluster);
// The name that ccoctl was given, which is most likely the cluster's if nothing shows it.
std::string_view CcoctlName(const Cluster& cluster);
// The name that cloud controllers give to a Service's balancer. Empty without a uid.
std::string BalancerName(std::string_view service_uid);

// A CLI prints a list, or for a `show` the one resource.
std::vector<Field> ItemsOrSelf(const Field& listing);

}  // namespace clustermark
