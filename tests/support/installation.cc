#include "tests/support/installation.h"

#include "base/text.h"

namespace clustermark::test {

Installation::Installation(ControlPlane& cluster, const json& values, int version,
                           const std::string& chart)
    : helm_version(version), cluster_(cluster), chart_(InSource(chart)) {
  std::filesystem::copy(cluster.Path("tls"), volumes_.Path("tls"));
  const Outcome installed = Helm(values);
  if (installed.status != 0) throw std::runtime_error(installed.err);
  json secret = Named("v1", "Secret", "clustermark", "clustermark-tls");
  secret["stringData"]["tls.crt"] = Slurp(volumes_.Path("tls/tls.crt"));
  if (!cluster.Exists(secret)) cluster.Create(secret);
  const std::string token = cluster.ServiceAccountToken("clustermark", "clustermark");
  kubeconfig_ = cluster.KubeconfigFor({{"token", Trim(token)}});
}

Outcome Installation::Helm(const json& values) {
  // Helm would not recognise registrations that a test has pointed elsewhere.
  cluster_.Unregister();
  json all = {
      {"image", "registry.invalid/clustermark:test"},
      {"certificates", {{"source", "secret"}, {"caBundle", Slurp(volumes_.Path("tls/ca.crt"))}}}};
  all.merge_patch(values);
  return Run({"helm", "upgrade", "--install", "clustermark", chart_, "-n", "clustermark",
              "--create-namespace", "-f", "-"},
             all.dump());
}

Outcome Installation::Shell(const std::string& command) {
  return Run({"bash", "-e", "-c",
              R"(cd "$1"; oc() { kubectl "$@"; }; clustermark() { "$0" "$@"; }; )" + command,
              kBinary, SOURCE_DIR},
             "");
}

Outcome Installation::Run(const Arguments& command, std::string_view input) {
  const std::string first = helm_version == 3 ? Environment("CLUSTERMARK_HELM3") + ":" : "";
  Outcome outcome = Execute(Arguments{"env", "PATH=" + first + Environment("PATH")} + command,
                            input, cluster_.Environment());
  if (outcome.status != 0) return outcome;
  const json config = cluster_.Get(Named("v1", "ConfigMap", "clustermark", "clustermark"));
  volumes_.Write("config/config.yaml", config.at("data").value("config.yaml", ""));
  return outcome;
}

std::unique_ptr<Webhook> Installation::RunPod(const std::string& name) {
  const json deployment =
      cluster_.Get(Named("apps/v1", "Deployment", "clustermark", "clustermark"));
  Arguments arguments = deployment.at("/spec/template/spec/containers/0/args"_json_pointer);
  std::erase(arguments, "serve");
  for (std::string& argument : arguments) {
    if (const auto at = argument.find("/etc/clustermark/"); at != std::string::npos) {
      argument.replace(at, 17, volumes_.Path());
    } else if (const auto data = argument.find("/var/lib/clustermark/");
               data != std::string::npos) {
      argument.replace(data, 20, Volume(name));
    } else if (const auto port = argument.find("listen=:"); port != std::string::npos) {
      argument = argument.substr(0, port) + "listen=127.0.0.1:0";
    }
  }
  return std::make_unique<Webhook>(
      Webhook::Options{arguments + Arguments{"--kubeconfig", kubeconfig_}, volumes_.Path("tls")});
}

std::unique_ptr<Webhook> Installation::Start() {
  std::unique_ptr<Webhook> pod = RunPod();
  RegisterAt(pod->Url());
  return pod;
}

void Installation::RegisterAt(const std::string& url) {
  const std::string manifest = MustRun(
      {"helm", "get", "manifest", "clustermark", "-n", "clustermark"}, "", cluster_.Environment());
  cluster_.Register(url, volumes_.Write("manifest.yaml", manifest));
}

}  // namespace clustermark::test
