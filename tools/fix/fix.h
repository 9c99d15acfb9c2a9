// Plans the rewriting of a repository's files. Only the bytes of wrong ids change.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>
#include "check/repository.h"

namespace clustermark {

struct Rewrite {
  // The file itself, not a link to it. `-` for standard input.
  std::string path;
  std::string before;
  std::string after;
  std::size_t places = 0;
};

struct FixPlan {
  std::vector<Rewrite> rewrites;
  // What the changes will do to a cluster that has the objects already.
  std::vector<Diagnostic> cautions;
  // What `check` would say of the result.
  Report left;
  // The old ids that labels showed, which may show no longer.
  Ids old_ids;
};

// No file outside the `roots` is changed, wherever a link leads.
FixPlan PlanFix(Repository& repository, std::span<const std::string> roots);

// The working folder if the roots are in it, and otherwise the nearest folder that holds them all.
std::filesystem::path BaseOfDiff(std::span<const std::string> roots);
std::string DiffOf(const Rewrite& rewrite, const std::filesystem::path& base);

// Keeps the file's mode. Refuses one that has changed since the plan.
Result<> Apply(const Rewrite& rewrite);

}  // namespace clustermark
