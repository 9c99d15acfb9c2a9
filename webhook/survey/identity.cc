#include "survey/identity.h"

#include "platform/infrastructure.h"

namespace clustermark {

Query InfrastructureQuery() {
  return {.resource = {"config.openshift.io/v1", "Infrastructure", "infrastructures", false},
          .fields = "metadata.name=cluster"};
}

ApiResult<Cluster> FetchCluster(KubeClient& client) {
  const auto found = client.Get(InfrastructureQuery().resource.Path({}, "cluster"));
  if (found) return ReadCluster(found->root()).value_or(Cluster());
  if (!found.error().NotFound()) return Propagate(found);
  return std::unexpected(ApiError{
      404, fmt::format("{} has no infrastructures.config.openshift.io/cluster, so it does not look "
                       "like OpenShift",
                       client.server())});
}

}  // namespace clustermark
