// Checks one file of a repository: the objects in it, wrapped or not, and every old id in its text.
#pragma once

#include <string>
#include <vector>
#include "policy/traces.h"
#include "scan/sources.h"
#include "survey/report.h"

namespace clustermark {

struct CheckOptions {
  // For objects that name none.
  std::string name_space;
  // The requester. It borrows from a JsonDocument.
  std::string user;
  Json groups;
  Ids old_ids;
  bool renders_overlays = false;
  bool records = false;
};

// What kustomize does with a file.
enum class Role {
  kManifest,
  kPatch,
  // An overlay edits it, and may fill in its placeholders.
  kBase,
  // What it renders to is judged in its place, so it is only searched for old ids.
  kRenderedElsewhere,
};

// The names of a repository's files and folders that hold an old id.
struct PathNames {
  Ids files;
  // Each alone, and as `parent/name`.
  Ids folders;
};

// What the rest of the repository says of a file.
struct FileContext {
  const Policy& policy;
  const OldIds& old_ids;
  // The old ids that may be another cluster's.
  const Ids& unclaimed;
  const PathNames& path_names;
  const CheckOptions& options;
  Role role = Role::kManifest;
};

// A repair, at an offset of the file's text.
struct Substitution {
  std::size_t offset;
  std::string before;
  std::string after;
};

struct NamedFixture {
  std::string name;
  std::string text;
};

struct CheckedFile {
  Report report;
  IdEvidence evidence;
  // Tells whether an id that other files show can be in this one.
  Ids suffixes;
  // In order, and without overlaps.
  std::vector<Substitution> substitutions;
  std::vector<NamedFixture> fixtures;
};

CheckedFile CheckFile(const Source& source, const std::string& text, const FileContext& context);

}  // namespace clustermark
