// Gives manifests the labels and marks that admission would add. Never finalizers: applying a list
// of them would drop other controllers' entries.
#pragma once

#include "base/printout.h"
#include "scan/fleet.h"
#include "scan/scanner.h"
#include "scan/sources.h"
#include "survey/report.h"

namespace clustermark {

enum class MutateOutput { kYaml, kJson, kDiff };

struct Mutated {
  Printout text;
  // What `check` would say of the result.
  Report report;
};

Mutated MutateFiles(std::span<const Source> sources, std::string_view name_space,
                    const Fleet& fleet, MutateOutput output);

}  // namespace clustermark
