// Checks that the API server has a webhook to call, and can trust it.
#include "install/diagnosis.h"

#include "base/text.h"
#include "install/installation.h"
#include "tls/context.h"

namespace clustermark {
namespace {

// As in the chart's alert.
constexpr auto kNearExpiry = std::chrono::days(14);

constexpr const char* kRenew =
    "Renew it: `clustermark certs --renew` and update the Secret, or delete a Secret that the "
    "service CA or cert-manager made.";

std::string HostOf(Json client_config) {
  const Json service = client_config["service"];
  if (service.IsObject()) {
    return fmt::format("{}.{}.svc", service["name"].Text(), service["namespace"].Text());
  }
  return ParseUrl(client_config["url"].Text(), "https").value_or(Url()).address.host;
}

std::string_view SecretName(Json deployment) {
  for (const Json volume : deployment["spec"]["template"]["spec"]["volumes"].Items()) {
    if (volume["name"].Text() == "tls") return volume["secret"]["secretName"].Text();
  }
  return {};
}

}  // namespace

Diagnosis CheckEndpoints(KubeApi& client, Json client_config) {
  const std::string check = "endpoints";
  const Json service = client_config["service"];
  if (!service.IsObject()) return Skipped(check, "no webhook is registered with a Service");
  const std::string name_space(service["namespace"].Text());
  std::size_t ready = 0;
  const auto count = [&](Json slice) { ready += CountReady(slice); };
  const auto listed =
      client.List({.resource = {"discovery.k8s.io/v1", "EndpointSlice", "endpointslices"},
                   .name_space = name_space,
                   .labels = fmt::format("kubernetes.io/service-name={}", service["name"].Text())},
                  count);
  if (!listed) return Unknown(check, listed.error().message);
  if (ready > 0) return Healthy(check, fmt::format("{} ready", ready));
  return Failed(
      check, fmt::format("the Service {} has no ready endpoint", service["name"].Describe()),
      fmt::format("See why no pod is ready: oc describe pods -n {}", ShellWord(name_space)));
}

Diagnosis CheckCertificate(KubeApi& client, std::span<const Json> webhooks, Json deployment,
                           Time now) {
  const std::string check = "certificate";
  const std::string_view name = SecretName(deployment);
  if (name.empty() || webhooks.empty()) {
    return Skipped(check, "it needs a registration, and a Deployment that mounts a Secret");
  }
  const Resource secrets{"v1", "Secret", "secrets"};
  const auto secret = client.Get(secrets.Path(deployment["metadata"]["namespace"].Text(), name));
  if (!secret && !secret.error().NotFound()) return Unknown(check, secret.error().message);
  if (!secret) {
    return Failed(check, fmt::format("the Secret {} does not exist", Quote(name)),
                  "Check the chart's certificates.source, and that its issuer is running.");
  }
  const std::string chain = DecodeBase64(secret->root()["data"]["tls.crt"].Text()).value_or("");
  const auto parsed = ParseCertificates(chain);
  if (!parsed) return Failed(check, "the Secret's tls.crt: " + parsed.error(), kRenew);
  const Time expiry = ExpiryOf(parsed->front());
  if (expiry - now < kNearExpiry) {
    return Failed(check,
                  fmt::format("it expire{} at {}", expiry < now ? "d" : "s", FormatTime(expiry)),
                  kRenew);
  }
  for (const Json webhook : webhooks) {
    const Json config = webhook["clientConfig"];
    const auto trusted =
        VerifyServing(chain, DecodeBase64(config["caBundle"].Text()).value_or(""), HostOf(config));
    if (trusted) continue;
    return Failed(check,
                  fmt::format("the caBundle of {} does not vouch for the serving certificate: {}",
                              webhook["name"].Describe(), trusted.error()),
                  "Check that the CA is injected; with a Secret of your own, give the chart its CA "
                  "as certificates.caBundle.");
  }
  return Healthy(check, "trusted by every caBundle, until " + FormatTime(expiry));
}

}  // namespace clustermark
