#include "cli/repository_flags.h"

namespace clustermark {

void RepositoryFlags::Define(Flags& flags) {
  paths_.Define(flags, "Manifests: files, folders, or - for standard input", true);
  identity_.Define(flags);
  flags.Add({"-n,--namespace", "NAME", "For objects that name none; by default their kind's own"},
            namespace_);
  DefineOldIds(flags, old_ids_);
  flags.Add({"--stdin-name", "PATH", "The file that standard input stands for"}, stdin_name_);
}

Result<std::unique_ptr<Repository>> RepositoryFlags::Open(CheckOptions options) {
  if (!stdin_name_.empty() && !std::ranges::contains(paths(), "-"))
    return Fail("--stdin-name names standard input, so one PATH must be -");
  std::vector<Source> sources = ListSources(paths_.paths, paths_.excludes, true);
  for (Source& source : sources) {
    if (source.path == "-" && !stdin_name_.empty()) source.stdin_name = stdin_name_;
  }
  auto fleet = identity_.FindFleet(sources, paths());
  if (!fleet) return Propagate(fleet);
  for (const Policy& policy : fleet->policies) {
    auto old_ids = ReadOldIds(old_ids_, policy.cluster.id);
    if (!old_ids) return Propagate(old_ids);
    options.old_ids = std::move(*old_ids);
  }
  options.name_space = namespace_;
  return std::make_unique<Repository>(std::move(sources), std::move(*fleet), std::move(options));
}

}  // namespace clustermark
