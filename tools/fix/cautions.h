// The repairs that a live cluster cannot take as plain updates.
#pragma once

#include <map>
#include <string>
#include <vector>
#include "check/repository.h"

namespace clustermark {

struct Change {
  Diagnostic place;
  std::string kind;
  std::string name;
  // Empty unless it is renamed.
  std::string new_name;
  bool changes_selector = false;
};

// Each set's file, by its cluster's id, its kind and its name.
using SetNames = std::map<std::array<std::string, 3>, std::string>;
SetNames NamesOfSets(const Repository& repository, std::span<const CheckedFile> files);

// By the findings of one file that its repair settles.
std::vector<Change> ChangesBetween(const Report& before, const Report& after,
                                   const OldIds& old_ids);

Diagnostic CautionFor(const Change& change, const std::string& id, const SetNames& sets);
// A reinstall keeps the name, so an id with another one may belong to a cluster that still runs.
std::optional<Diagnostic> CautionForName(std::string_view old_id, std::string_view id);

}  // namespace clustermark
