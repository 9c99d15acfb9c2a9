// All that `leaks` knows of one cloud: its listings, the references to its resources, what destroy
// matches there, and its commands. Nothing else branches on the cloud.
#pragma once

#include "leaks/cloud_resource.h"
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

  // As a line for a shell.
  std::string Command() const;
};

// What the listings hold.
struct Inventory {
  std::vector<CloudResource> resources;
  // The name of each listing that was seen, once for each time.
  std::multiset<std::string, std::less<>> listings;
};

// Where to find the resource behind a use.
struct Lookup {
  // The first that matches anything counts.
  std::vector<Reference> alternatives;
  // The group of listings that must show it. Empty for a guess.
  std::string_view listing;
  // The most that a match shows of who made the resource.
  Origin at_most = Origin::kCreated;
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
  // A sentence on the harm that a new mark could do.
  std::string_view mark_risk;
  // What could block its deletion and no listing shows, such as `termination protection`.
  std::string_view unseen;
  // What is missing to tell its fate, with the way to supply it.
  std::string doubt;
  // The command that deletes it, for an identity that ccoctl made for this cluster.
  std::string ccoctl;
};

class Cloud {
 public:
  virtual ~Cloud() = default;

  // As in the platform table.
  virtual std::string_view platform() const = 0;
  virtual std::string MarkKey(const Cluster& cluster) const = 0;

  // In the cluster's region or project, if that is known.
  virtual std::vector<Listing> Listings(const Cluster& cluster) const = 0;
  // The text to save of a listing's run, or why it cannot be trusted.
  virtual Result<std::string> Accept(const Listing& listing, ProgramOutput output) const = 0;
  // Whether a file's first few kilobytes look like one of its listings.
  virtual bool Recognizes(std::string_view head) const = 0;
  // False if the document is no listing of this cloud.
  virtual bool Read(const ScannedDocument& scanned, Inventory& inventory) const = 0;
  // Draws the conclusions that need all the listings.
  virtual void Complete(Inventory& /*inventory*/, const Cluster& /*cluster*/) const {}

  virtual std::vector<Lookup> LookupsFor(const Use& use) const = 0;
  // Who made a resource that the cluster uses through another, by the names that controllers give.
  virtual Origin OriginOf(const CloudResource& used, const CloudResource& through,
                          const Cluster& cluster) const = 0;
  // In the order of the graph's resources.
  virtual std::vector<Assessment> Assess(const Graph& graph, const Cluster& cluster) const = 0;

  // The words of the command that sets the tag, or with no value removes it. None if there is no
  // such command. The tag holds nothing that the cloud's tool would parse.
  virtual std::vector<std::string> TagCommand(const CloudResource& resource, const Cluster& cluster,
                                              const Tag& tag) const = 0;
};

std::span<const Cloud* const> Clouds();
// Null for a platform whose listings are not read.
const Cloud* FindCloud(std::string_view platform);

// The commands of that group of listings, for a sentence.
std::string CommandsOf(const Cloud& cloud, const Cluster& cluster, std::string_view group);
// The name that ccoctl was most likely given: the cluster's, or else the id without its suffix.
std::string_view CcoctlName(const Cluster& cluster);
// The name that cloud controllers give to a Service's balancer. Empty without a uid.
std::string BalancerName(std::string_view service_uid);

}  // namespace clustermark
