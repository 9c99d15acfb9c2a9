// The flags that check and fix share: which files, of which clusters, and which old ids.
#pragma once

#include <memory>
#include "check/repository.h"
#include "cli/identity_flags.h"
#include "cli/report_flags.h"

namespace clustermark {

class RepositoryFlags {
 public:
  void Define(Flags& flags);
  // Adds the namespace and the old ids to the options.
  Result<std::unique_ptr<Repository>> Open(CheckOptions options);

  const std::vector<std::string>& paths() const { return paths_.paths; }

 private:
  PathFlags paths_;
  IdentityFlags identity_;
  std::string namespace_;
  std::string stdin_name_;
  std::vector<std::string> old_ids_;
};

}  // namespace clustermark
