// A machine's listing has no tags, and `govc tags.attached.ls` without -l does not say which tag it
// was asked for.
#include <filesystem>
#include "leaks/clouds/vsphere/vsphere.h"
#include "model/names.h"

namespace clustermark {
namespace {

// What precedes the role in a name that the installer gave.
std::string_view IdBeforeRole(std::string_view name) {
  for (const std::string_view role : {"-master", "-worker", "-bootstrap", "-rhcos"}) {
    if (name.contains(role)) return name.substr(0, name.rfind(role));
  }
  return {};
}

// By the file's name or the names of its objects, or else the cluster that was asked about.
std::string TagOfFile(const std::string& file, std::span<CloudResource* const> objects,
                      const std::string& asked, const std::set<std::string_view>& known) {
  const std::string stem = std::filesystem::path(file).stem();
  if (!asked.empty() && stem.contains(asked)) return asked;
  for (const std::string_view id : known) {
    if (stem.ends_with(id)) return std::string(id);
  }
  std::map<std::string_view, std::size_t> votes;
  for (const CloudResource* const object : objects) {
    std::string_view id = object->name;
    if (!known.contains(id)) id = IdBeforeRole(id);
    if (!asked.empty() && (object->name + "-").starts_with(asked + "-")) id = asked;
    if (!id.empty()) ++votes[id];
  }
  if (votes.empty()) return asked;
  return std::string(
      std::ranges::max_element(votes, {}, &decltype(votes)::value_type::second)->first);
}

}  // namespace

void vsphere::ResolveTags(Inventory& inventory, const Cluster& cluster) {
  std::set<std::string_view> known;
  std::map<std::string, std::vector<CloudResource*>> by_file;
  bool tag_may_exist = !inventory.listings.contains("tags");
  for (CloudResource& resource : inventory.resources) {
    known.insert_range(OwnersOf(resource));
    tag_may_exist = tag_may_exist || (resource.type == "Tag" && resource.name == cluster.id);
    for (const std::string& file : resource.Details("attached in"))
      by_file[file].push_back(&resource);
  }
  for (const auto& [file, objects] : by_file) {
    const std::string tag = TagOfFile(file, objects, cluster.id, known);
    if (tag.empty()) {
      inventory.errors.push_back(
          file + " does not say which tag it lists; make it with `govc tags.attached.ls -l -json`");
      continue;
    }
    inventory.listings.insert({"attached", "attached " + tag});
    for (CloudResource* const object : objects) object->Note("tag", tag);
  }
  const bool are_known =
      cluster.id.empty() || !tag_may_exist || inventory.listings.contains("attached " + cluster.id);
  for (CloudResource& resource : inventory.resources) {
    if (resource.type == "Volume") continue;
    CloudResource::Tags& tags = resource.tags.emplace();
    for (const std::string& tag : resource.Details("tag")) tags.emplace_back(tag, kOwned);
    if (!are_known) resource.Note("tag unlisted");
  }
}

}  // namespace clustermark
