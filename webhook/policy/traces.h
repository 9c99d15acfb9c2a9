// Which old ids a cluster's objects show, and the fields that still hold one.
#pragma once

#include <string>
#include <string_view>
#include <vector>
#include "model/finding.h"
#include "model/object.h"
#include "model/old_ids.h"

namespace clustermark {

struct Trace {
  // Empty for text outside any field, such as a comment.
  FieldPath field;
  std::string id;
  bool is_guess = false;
  // The id is in the field's key, not in its value.
  bool is_key = false;
  // Why the id cannot simply be replaced there, and what to do instead.
  std::string_view obstacle;
};

// What objects say of their cluster's earlier ids.
struct IdEvidence {
  // The values of labels that hold a cluster's id.
  Ids labelled;
  // Guesses. One that is in both places is no accident of naming.
  Ids in_provider_specs;
  Ids in_set_labels;

  void AddLabels(const Object& object);
  // For text that cannot be parsed, such as a template.
  void AddLabelsIn(std::string_view text);
  void Merge(const IdEvidence& other);
  Ids OldIdsOf(std::string_view id) const;
};

// Leaves out what the API server and controllers write. A guess counts only in a providerSpec.
std::vector<Trace> FindTraces(Json object, const OldIds& old_ids, IdEvidence& evidence);

// Another rule has said so already, of the same field or of the tag that holds it.
bool IsReported(const Trace& trace, std::span<const Finding> findings);

// An item of a JSON Patch.
inline bool IsPatchOperation(Json value) {
  return value["op"].IsString() && value["path"].Text().starts_with('/');
}

}  // namespace clustermark
