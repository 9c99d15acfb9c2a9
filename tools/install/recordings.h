// Brings recorded fixtures out of the server's pods. The image has no tar, so `oc cp` cannot: the
// program itself packs them in the pod, and unpacks them here.
#pragma once

#include <string>
#include <vector>
#include "kube/client.h"

namespace clustermark {

// The folder's fixtures, as one JSON map from each file's name to its text.
Result<std::string> PackFixtures(const std::string& folder);

struct PodRecording {
  std::string pod;
  // How many fixtures were saved.
  Result<std::size_t> saved;
};

// One for each replica. It runs `oc` or `kubectl`, with the flags that made the client.
Result<std::vector<PodRecording>> FetchFixtures(KubeApi& client, const KubeFlags& kube,
                                                const std::string& name_space,
                                                const std::string& folder);

}  // namespace clustermark
