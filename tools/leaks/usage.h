// The cloud resources that a cluster's own objects refer to.
#pragma once

#include <set>
#include <string>
#include <vector>
#include "leaks/cloud_resource.h"
#include "model/cloud_facts.h"
#include "survey/object_source.h"
#include "survey/report.h"

namespace clustermark {

struct Use {
  CloudReference of;
  // Such as `Machine openshift-machine-api/worker-a`.
  std::string user;
  Origin origin = Origin::kBorrowed;
  // A Machine whose instance is not made yet knows only its name.
  bool is_guess = false;
};

struct Usage {
  std::vector<Use> uses;
  // Which of Machine, Node, PersistentVolume and Service were read.
  std::set<std::string> kinds_read;
  // The cluster ids on the Machines' labels.
  std::set<std::string> machine_ids;
  // Its errors and what is unchecked, only.
  Report report;
};

Result<Usage> FindUsage(ObjectSource&& source);

}  // namespace clustermark
