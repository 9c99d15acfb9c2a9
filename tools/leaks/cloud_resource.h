// A thing in a cloud, as the cloud's own listing describes it.
#pragma once

#include <optional>
#include <string>
#include <vector>
#include "base/position.h"

namespace clustermark {

enum class CloudKind { kInstance, kVolume, kSecurityGroup, kClassicBalancer, kBalancer };

// Names a resource as far as whoever refers to it knows. Empty parts match anything.
struct CloudReference {
  // For both kinds of balancer, kBalancer.
  CloudKind kind = CloudKind::kInstance;
  // An AWS id, a balancer's DNS name, or a GCP name.
  std::string key;
  std::string project;
  std::string zone;
};

struct Attachment {
  CloudReference to;
  // It is deleted with the instance, whatever its tags.
  bool is_deleted_with_instance = false;
};

struct CloudResource {
  using Tags = std::vector<std::pair<std::string, std::string>>;

  std::string_view platform;
  CloudKind kind = CloudKind::kInstance;
  // What the cloud's commands take.
  std::string id;
  // What people call it, where that differs.
  std::string name;
  CloudReference reference;
  std::string region;
  // Absent for a balancer whose tags were not listed.
  std::optional<Tags> tags;
  // What it uses.
  std::vector<Attachment> attachments;
  // For a volume: the instances that it says it is attached to.
  std::vector<Attachment> attached_to;
  std::string file;
  Position position;

  std::string_view Noun() const {
    if (kind == CloudKind::kInstance) return "Instance";
    if (kind == CloudKind::kVolume) return platform == "GCP" ? "Disk" : "Volume";
    return kind == CloudKind::kSecurityGroup ? "SecurityGroup" : "LoadBalancer";
  }
};

}  // namespace clustermark
