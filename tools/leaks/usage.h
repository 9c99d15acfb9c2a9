// What a cluster's own objects say of the cloud resources behind them, in no cloud's terms.
#pragma once

#include "survey/object_source.h"

namespace clustermark {

struct Use {
  enum class Kind { kInstance, kVolume, kSnapshot, kService, kIngress };

  Kind kind;
  // Such as `Machine openshift-machine-api/worker-a`.
  std::string user;
  Origin origin = Origin::kCreated;
  // A providerID, a volume's or a snapshot's handle, a bucket, or the host name of a balancer or an
  // NFS server.
  std::string handle;
  // The CSI driver, or the field of the older volume plug-in.
  std::string driver;
  // The user's policy is Retain.
  bool retains = false;
  // Of a Service or an Ingress.
  std::string ip;
  std::string uid;
  std::string name_space;
  std::string name;
  // A Machine that has no providerID yet knows only these and its name.
  std::string instance_id;
  std::string project;
  std::string zone;
};

struct Usage {
  std::vector<Use> uses;
  // The kinds that the source has nothing to say of.
  std::vector<std::string_view> kinds_unread;
  bool has_read_any = false;
  // All Machines or all Nodes were read.
  bool knows_instances = false;
  // The cluster ids on the Machines' labels.
  std::set<std::string> machine_ids;
  // From the ClusterVersion.
  std::string cluster_uuid;
  // What ccoctl was given as --name, from the Authentication's issuer.
  std::string ccoctl_name;
  // Only its errors are used.
  Report report;
};

Result<Usage> FindUsage(ObjectSource&& source);

}  // namespace clustermark
