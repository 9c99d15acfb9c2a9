#include "kube/credentials.h"
#include <unistd.h>
#include "base/text.h"
#include "json/json.h"
#include "system/files.h"

namespace clustermark {
namespace {

using Clock = std::chrono::system_clock;

Result<Credential> RunPlugin(const ExecPlugin& plugin) {
  Program program = plugin.program;
  const std::string name = Quote(program.arguments.front());
  const bool interactive = plugin.interactive_mode != "Never" && isatty(STDIN_FILENO) == 1;
  if (plugin.interactive_mode == "Always" && !interactive) {
    return Fail("the kubeconfig's exec plugin {} needs a terminal on standard input", name);
  }
  JsonTree request = {{"apiVersion", plugin.api_version}, {"kind", "ExecCredential"}};
  request["spec"]["interactive"] = interactive;
  if (!plugin.cluster_info.is_null()) request["spec"]["cluster"] = plugin.cluster_info;
  program.environment.push_back("KUBERNETES_EXEC_INFO=" + DumpJson(request));
  const auto output = Capture(program, interactive);
  if (!output) {
    return Fail("the kubeconfig's exec plugin {} {}{}{}", name, output.error(),
                plugin.install_hint.empty() ? "" : ". ", plugin.install_hint);
  }
  JsonDocument document;
  const Json status = document.Parse(*output).value_or(Json())["status"];
  Credential credential{
      .token = std::string(status["token"].Text()),
      .identity = {std::string(status["clientCertificateData"].Text()),
                   std::string(status["clientKeyData"].Text())},
      .stale_at = ParseTime(status["expirationTimestamp"].Text()).value_or(Time::max())};
  if (credential.token.empty() && credential.identity.certificate.empty()) {
    return Fail("the kubeconfig's exec plugin {} printed no token or certificate", name);
  }
  return credential;
}

}  // namespace

Result<Credential> Credentials::Current() {
  const std::scoped_lock lock(mutex_);
  if (Clock::now() < current_.stale_at) return current_;
  Result<Credential> fetched = Fetch();
  if (fetched) current_ = *fetched;
  return fetched;
}

bool Credentials::Expire() {
  const std::scoped_lock lock(mutex_);
  current_.stale_at = {};
  return access_.exec || !access_.token_file.empty();
}

Result<Credential> Credentials::Fetch() const {
  Credential credential{access_.token, access_.endpoint.tls.identity, Time::max()};
  if (!access_.token_file.empty()) {
    const auto token = ReadFile(access_.token_file);
    // As in client-go, the last good token stands in for a file that is missing or empty.
    if (!current_.token.empty()) credential.token = current_.token;
    if (token && !Trim(*token).empty()) credential.token = Trim(*token);
    if (credential.token.empty()) {
      return Fail("the token file {}: {}", access_.token_file, token.error_or("empty"));
    }
    // The kubelet replaces a token at least two minutes before it expires.
    credential.stale_at = Clock::now() + std::chrono::minutes(1);
  } else if (access_.exec && credential.token.empty() && credential.identity.key.empty()) {
    return RunPlugin(*access_.exec);
  }
  return credential;
}

}  // namespace clustermark
