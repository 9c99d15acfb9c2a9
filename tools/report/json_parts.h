// The parts that our JSON reports have in common.
#pragma once

#include "json/writer.h"
#include "survey/report.h"

namespace clustermark {

// Into a list that is open.
void WriteFates(std::span<const ResourceFate> resources, JsonWriter& out);
JsonTree ErrorsAsJson(const Report& report);
// With what is unchecked.
JsonTree NotesAsJson(const Report& report);

}  // namespace clustermark
