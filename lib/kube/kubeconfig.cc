#include "kube/kubeconfig.h"
#include <filesystem>
#include <list>
#include "base/text.h"
#include "kube/proxy.h"
#include "system/files.h"
#include "yaml/document.h"

namespace clustermark {
namespace {

namespace fs = std::filesystem;

// A cluster, user or context, with the folder that its relative paths start from.
struct Entry {
  Json value;
  fs::path folder;

  std::string Text(std::string_view key) const { return std::string(value[key].Text()); }

  // The PEM under `<key>-data`, or in the file that `<key>` names.
  Result<std::string> Pem(const std::string& key) const {
    if (const std::string data = Text(key + "-data"); !data.empty()) {
      if (auto decoded = DecodeBase64(data)) return std::move(*decoded);
      return Fail("the kubeconfig's {}-data is not base64", key);
    }
    if (Text(key).empty()) return "";
    return ReadFile(folder / Text(key)).transform_error([&](const std::string& cause) {
      return fmt::format("the kubeconfig's {} {}: {}", key, Text(key), cause);
    });
  }
};

// Several files as one. The first definition of a name wins whole.
class Kubeconfig {
 public:
  Result<> Add(const fs::path& path) {
    const auto text = ReadFile(path);
    if (!text) return Fail("kubeconfig {}: {}", path.string(), text.error());
    const ReadResult read = ForEachDocument(*text, [&](const Document& document) {
      File& file = files_.emplace_back(JsonDocument(), fs::absolute(path).parent_path());
      std::ignore = file.document.Parse(document.root().Dump());
    });
    if (!read) return Fail("kubeconfig {}", read.error().In(path.string()));
    return {};
  }

  bool empty() const { return files_.empty(); }

  std::string_view CurrentContext() const {
    for (const File& file : files_) {
      if (const auto name = file.document.root()["current-context"].Text(); !name.empty()) {
        return name;
      }
    }
    return {};
  }

  Result<Entry> Find(const std::string& noun, std::string_view name) const {
    for (const File& file : files_) {
      for (const Json entry : file.document.root()[noun + "s"].Items()) {
        if (entry["name"].Text() == name) return Entry{entry[noun], file.folder};
      }
    }
    return Fail("the kubeconfig has no {} named {}", noun, Quote(name));
  }

 private:
  struct File {
    JsonDocument document;
    fs::path folder;
  };
  std::list<File> files_;
};

Result<Endpoint> ReadEndpoint(const Entry& cluster) {
  const auto url = ParseUrl(cluster.Text("server"), "https");
  if (!url) return Fail("the kubeconfig's server: {}", url.error());
  if (url->scheme != "https" && url->scheme != "http") {
    return Fail("the kubeconfig's server uses {}, not https", Quote(url->scheme));
  }
  const auto authorities = cluster.Pem("certificate-authority");
  if (!authorities) return Propagate(authorities);
  const auto proxy =
      ChooseProxy(*url, cluster.Text("proxy-url"), ProxyEnvironment::OfThisProcess());
  if (!proxy) return Propagate(proxy);
  return Endpoint{.url = *url,
                  .tls = {.authorities = *authorities,
                          .insecure = cluster.value["insecure-skip-tls-verify"].IsTrue(),
                          .server_name = cluster.Text("tls-server-name")},
                  .proxy = *proxy};
}

JsonTree ClusterInfo(const Entry& cluster, const Endpoint& endpoint) {
  Json config;
  for (const Json extension : cluster.value["extensions"].Items()) {
    if (extension["name"].Text() == "client.authentication.k8s.io/exec") {
      config = extension["extension"];
    }
  }
  return {{"server", cluster.Text("server")},
          {"tls-server-name", endpoint.tls.server_name},
          {"insecure-skip-tls-verify", endpoint.tls.insecure},
          {"certificate-authority-data", EncodeBase64(endpoint.tls.authorities)},
          {"proxy-url", cluster.Text("proxy-url")},
          {"config", ToTree(config)}};
}

ExecPlugin ReadExec(const Entry& exec) {
  ExecPlugin plugin{.api_version = exec.Text("apiVersion"),
                    .install_hint = exec.Text("installHint"),
                    .interactive_mode = exec.Text("interactiveMode")};
  const std::string command = exec.Text("command");
  std::vector<std::string>& arguments = plugin.program.arguments;
  arguments = exec.value["args"].Strings();
  arguments.insert(arguments.begin(),
                   command.contains('/') ? (exec.folder / command).string() : command);
  for (const Json variable : exec.value["env"].Items()) {
    plugin.program.environment.push_back(
        fmt::format("{}={}", variable["name"].Text(), variable["value"].Text()));
  }
  return plugin;
}

void ReadHeaders(const Entry& user, KubeAccess& access) {
  const auto add = [&](const std::string& name, const std::string& value) {
    if (!value.empty()) access.headers.emplace(name, value);
  };
  add("Impersonate-User", user.Text("as"));
  add("Impersonate-Uid", user.Text("as-uid"));
  for (const std::string& group : user.value["as-groups"].Strings())
    add("Impersonate-Group", group);
  for (const auto& [key, values] : user.value["as-user-extra"].Members()) {
    for (const std::string& value : values.Strings()) {
      add("Impersonate-Extra-" + PercentEncode(key), value);
    }
  }
  if (!user.Text("username").empty()) {
    add("Authorization",
        "Basic " + EncodeBase64(user.Text("username") + ":" + user.Text("password")));
  }
}

Result<> ReadUser(const Entry& user, const Entry& cluster, KubeAccess& access) {
  if (!user.value["auth-provider"].IsUnset()) {
    return Fail("the kubeconfig's auth-provider is not supported; use a token or an exec plugin");
  }
  ReadHeaders(user, access);
  // As in kubectl, no credential travels in the clear.
  if (access.endpoint.url.scheme != "https") {
    access.headers.erase("Authorization");
    return {};
  }
  const auto certificate = user.Pem("client-certificate");
  if (!certificate) return Propagate(certificate);
  const auto key = user.Pem("client-key");
  if (!key) return Propagate(key);
  access.endpoint.tls.identity = {*certificate, *key};
  access.token = user.Text("token");
  if (!user.Text("tokenFile").empty()) access.token_file = user.folder / user.Text("tokenFile");
  if (const Json exec = user.value["exec"]; exec.IsObject()) {
    access.exec = ReadExec({exec, user.folder});
    if (exec["provideClusterInfo"].IsTrue()) {
      access.exec->cluster_info = ClusterInfo(cluster, access.endpoint);
    }
  }
  return {};
}

Result<KubeAccess> FromContext(const Kubeconfig& config, std::string_view name) {
  if (name.empty()) return Fail("the kubeconfig has no current-context; give --context");
  const auto context = config.Find("context", name);
  if (!context) return Propagate(context);
  const auto cluster = config.Find("cluster", context->Text("cluster"));
  if (!cluster) return Propagate(cluster);
  const auto endpoint = ReadEndpoint(*cluster);
  if (!endpoint) return Propagate(endpoint);
  KubeAccess access{.endpoint = *endpoint, .name_space = context->Text("namespace")};
  if (context->Text("user").empty()) return access;
  return config.Find("user", context->Text("user"))
      .and_then([&](const Entry& user) { return ReadUser(user, *cluster, access); })
      .transform([&] { return access; });
}

Result<KubeAccess> FromPod() {
  const std::string host = Environment("KUBERNETES_SERVICE_HOST");
  if (host.empty()) return Fail("{}", kNoKubeconfig);
  const fs::path folder = "/var/run/secrets/kubernetes.io/serviceaccount";
  const auto authorities = ReadFile(folder / "ca.crt");
  if (!authorities) return Fail("the pod's service account: ca.crt: {}", authorities.error());
  const auto address = ParseAddress("[" + host + "]:" + Environment("KUBERNETES_SERVICE_PORT"));
  if (!address) return Propagate(address);
  return KubeAccess{.endpoint = {.url = {.scheme = "https", .address = *address},
                                 .tls = {.authorities = *authorities}},
                    .token_file = folder / "token"};
}

std::vector<fs::path> KubeconfigPaths(const KubeFlags& flags) {
  if (!flags.kubeconfig.empty()) return {flags.kubeconfig};
  std::string list = Environment("KUBECONFIG");
  if (list.empty()) list = Environment("HOME") + "/.kube/config";
  std::vector<fs::path> paths;
  for (const std::string_view path : Split(list, ':')) {
    std::error_code ignored;
    if (fs::exists(path, ignored)) paths.emplace_back(path);
  }
  return paths;
}

}  // namespace

Result<KubeAccess> FindKubeAccess(const KubeFlags& flags) {
  Kubeconfig config;
  for (const fs::path& path : KubeconfigPaths(flags)) {
    if (const auto added = config.Add(path); !added) return Propagate(added);
  }
  if (config.empty() && flags.kubeconfig.empty() && flags.context.empty()) return FromPod();
  return FromContext(config, flags.context.empty() ? config.CurrentContext() : flags.context);
}

}  // namespace clustermark
