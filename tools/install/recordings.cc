#include "install/recordings.h"
#include <filesystem>
#include "install/installation.h"
#include "json/writer.h"
#include "system/files.h"
#include "system/process.h"

namespace clustermark {
namespace {

// A pod chooses these names, and none may lead out of the folder.
bool IsFixtureName(std::string_view name) {
  return name.ends_with(".json") && !name.starts_with('.') &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-.") == std::string_view::npos;
}

Result<std::size_t> Unpack(const std::string& packed, const std::filesystem::path& folder) {
  JsonDocument document;
  const Json files = document.Parse(packed).value_or(Json());
  if (!files.IsObject()) return Fail("its answer was cut short; run this again");
  std::size_t saved = 0;
  for (const auto& [name, text] : files.Members()) {
    if (!IsFixtureName(name)) return Fail("it sent a file that is not named as a fixture is");
    if (const auto written = WriteFile(folder / name, text.Text(), kPrivateFile); !written)
      return Fail("{}: {}", (folder / name).native(), written.error());
    ++saved;
  }
  return saved;
}

// Empty if the pod does not record.
std::string_view RecordFolderOf(Json pod) {
  constexpr std::string_view kFlag = "--record=";
  for (const Json container : pod["spec"]["containers"].Items()) {
    for (const Json argument : container["args"].Items()) {
      if (argument.Text().starts_with(kFlag)) return argument.Text().substr(kFlag.size());
    }
  }
  return {};
}

Result<std::size_t> FetchFrom(const std::string& pod, const std::string& recorded_in, Program exec,
                              const std::string& folder) {
  if (recorded_in.empty()) return Fail("it does not record; set record.enabled=true in the chart");
  exec.arguments.insert(exec.arguments.end(),
                        {"--container", std::string(kAppName), pod, "--", "/usr/bin/clustermark",
                         "fixtures", "--pack", recorded_in});
  const auto output = RunToEnd(exec);
  if (output && output->status == 0) return Unpack(output->out, folder);
  return Fail("`{} exec` failed: {}", exec.arguments.front(),
              output ? output->Failure() : output.error());
}

}  // namespace

Result<std::string> PackFixtures(const std::string& folder) {
  JsonWriter out(false);
  out.BeginObject();
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    // A file that is still being written has another ending.
    const std::string name = entry.path().filename();
    if (!IsFixtureName(name)) continue;
    const auto text = ReadFile(entry.path());
    if (!text) return Fail("{}: {}", entry.path().native(), text.error());
    out.Key(name).Value(JsonTree(*text));
  }
  if (error) return Fail("{}: {}", folder, error.message());
  out.End();
  return out.Take();
}

Result<std::vector<PodRecording>> FetchFixtures(KubeApi& client, const KubeFlags& kube,
                                                const std::string& name_space,
                                                const std::string& folder) {
  if (!IsInstalled("oc") && !IsInstalled("kubectl"))
    return Fail("this needs oc or kubectl on the PATH");
  Program exec{{IsInstalled("oc") ? "oc" : "kubectl", "exec", "--namespace", name_space}};
  if (!kube.kubeconfig.empty()) exec.arguments.push_back("--kubeconfig=" + kube.kubeconfig);
  if (!kube.context.empty()) exec.arguments.push_back("--context=" + kube.context);

  std::map<std::string, std::string> pods;
  const auto listed = client.List(
      {{"v1", "Pod", "pods"},
       name_space,
       fmt::format("{}={}", kAppLabel, kAppName),
       "status.phase!=Failed"},
      [&](Json pod) { pods.emplace(pod["metadata"]["name"].Text(), RecordFolderOf(pod)); });
  if (!listed) return std::unexpected(listed.error().message);
  if (pods.empty())
    return Fail("no pod of clustermark's is in the namespace {}; -n gives another", name_space);
  if (const auto ready = EnsureFolder(folder); !ready) return Fail("{}: {}", folder, ready.error());
  std::vector<PodRecording> recordings;
  recordings.reserve(pods.size());
  for (const auto& [pod, recorded_in] : pods)
    recordings.emplace_back(pod, FetchFrom(pod, recorded_in, exec, folder));
  return recordings;
}

}  // namespace clustermark
