#include "check/kustomize.h"
#include <algorithm>
#include <filesystem>
#include "base/text.h"
#include "scan/fleet.h"
#include "system/files.h"
#include "system/process.h"
#include "system/threads.h"
#include "yaml/document.h"

namespace clustermark {
namespace {

namespace fs = std::filesystem;

constexpr auto kFileNames =
    std::to_array<std::string_view>({"kustomization.yaml", "kustomization.yml", "Kustomization"});

}  // namespace

bool HasKustomizationName(std::string_view path) {
  return std::ranges::contains(kFileNames, LastSegment(path));
}

Kustomizations::Kustomization Kustomizations::Read(const Source& source) {
  Kustomization read{FullPath(source.path)};
  const fs::path folder = fs::path(read.file).parent_path();
  const auto take = [&](Document& document) {
    const Field root{document.root(), {}};
    const auto add = [&](std::initializer_list<const char*> patterns, auto& paths) {
      for (const char* const pattern : patterns) {
        root.Select(pattern, [&](const Field& field) {
          // A generator's file may come after `key=`.
          const std::string_view path = field.value.Text().substr(field.value.Text().find('=') + 1);
          if (!path.empty() && !path.contains('\n')) paths.push_back(FullPath(folder / path));
        });
      }
    };
    add({"patches.*", "patches.*.path", "patchesStrategicMerge.*", "patchesJson6902.*.path"},
        read.patches);
    add({"replacements.*.path", "transformers.*", "configMapGenerator.*.envs.*",
         "configMapGenerator.*.files.*", "components.*", "resources.*", "bases.*"},
        read.inputs);
    read.is_component = root.value["kind"].Text() == "Component";
    read.edits = !root.value
                      .Members([](std::string_view key) {
                        return key.starts_with("patches") ||
                               IsOneOf(key, {"replacements", "transformers", "components", "labels",
                                             "commonLabels", "vars"});
                      })
                      .empty();
  };
  // The check of the file itself reports one that cannot be read.
  std::ignore = ForEachDocument(source.Read().value_or(""), take);
  return read;
}

Kustomizations::Kustomizations(std::span<const Source> sources) {
  std::vector<std::optional<Kustomization>> listed(sources.size());
  ParallelFor(sources.size(), [&](std::size_t i) {
    if (HasKustomizationName(sources[i].path)) listed[i].emplace(Read(sources[i])).source_index = i;
  });
  for (std::optional<Kustomization>& each : listed) {
    if (each) known_.emplace(fs::path(each->file).parent_path(), std::move(each));
  }
  for (const Source& source : sources) {
    if (source.discovered || source.Name() == Source().stdin_name) continue;
    for (fs::path path = FullPath(source.Name()); path.has_relative_path();)
      In(path = path.parent_path());
  }
  Ids entered;
  std::vector<std::string> edited;
  for (const auto& [folder, each] : known_) {
    if (each && each->edits) AddInputs(*each, entered, edited);
  }
  for (std::string& file : edited) roles_.emplace(std::move(file), Role::kBase);
  for (const auto& [folder, each] : known_) {
    if (!each) continue;
    for (const std::string& patch : each->patches) roles_[patch] = Role::kPatch;
  }
}

const Kustomizations::Kustomization* Kustomizations::In(const std::string& path) {
  if (path.ends_with(".yaml") || path.ends_with(".yml") || path.ends_with(".json")) return nullptr;
  const auto [entry, is_new] = known_.try_emplace(path);
  std::optional<Kustomization>& found = entry->second;
  for (const std::string_view name : kFileNames) {
    std::error_code ignored;
    if (is_new && !found && fs::is_regular_file(fs::path(path) / name, ignored))
      found = Read({.path = fs::path(path) / name});
  }
  return found ? &*found : nullptr;
}

void Kustomizations::AddInputs(const Kustomization& user, Ids& entered,
                               std::vector<std::string>& files) {
  if (!entered.insert(user.file).second) return;
  files.push_back(user.file);
  files.append_range(user.patches);
  for (const std::string& input : user.inputs) {
    if (const Kustomization* const inner = In(input)) {
      AddInputs(*inner, entered, files);
    } else {
      files.push_back(input);
    }
  }
}

Role Kustomizations::RoleOf(const Source& source) const {
  const auto found = roles_.empty() ? roles_.end() : roles_.find(FullPath(source.Name()).native());
  return found == roles_.end() ? Role::kManifest : found->second;
}

std::vector<std::size_t> Kustomizations::Overlays(std::span<const std::size_t> cluster_of) {
  std::set<std::size_t> overlays;
  std::set<std::size_t> used;
  for (const auto& [folder, user] : known_) {
    if (!user || !user->source_index) continue;
    if (!user->is_component) overlays.insert(*user->source_index);
    for (const std::string& input : user->inputs) {
      const Kustomization* const inner = In(input);
      if (!inner || !inner->source_index) continue;
      const std::size_t cluster = cluster_of[*inner->source_index];
      if (cluster == Fleet::kNoCluster || cluster == cluster_of[*user->source_index])
        used.insert(*inner->source_index);
    }
  }
  std::vector<std::size_t> unused;
  std::ranges::set_difference(overlays, used, std::back_inserter(unused));
  return unused;
}

std::vector<std::string> Kustomizations::TakeInputs(const Source& overlay) {
  Ids entered;
  std::vector<std::string> files;
  if (const Kustomization* const top = In(FullPath(overlay.path).parent_path()))
    AddInputs(*top, entered, files);
  for (const std::string& file : files) roles_[file] = Role::kRenderedElsewhere;
  return files;
}

Result<std::string> RenderOverlay(const Source& overlay) {
  const std::string folder = FullPath(overlay.path).parent_path();
  for (const std::string program : {"kustomize", "kubectl", "oc"}) {
    if (!IsInstalled(program)) continue;
    const std::string verb = program == "kustomize" ? "build" : "kustomize";
    auto output = RunToEnd({{program, verb, folder}});
    if (output && output->status == 0) return std::move(output->out);
    return Fail("`{} {}` failed: {}", program, verb, output ? output->Failure() : output.error());
  }
  return Fail("--kustomize needs kustomize, kubectl or oc on the PATH");
}

}  // namespace clustermark
