// An addition to an object. An edit cannot express overwriting or removing anything.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include "json/field.h"
#include "json/patch.h"

namespace clustermark {

enum class EditKind {
  kFillLabel,
  kMetadataMark,
  kProviderMark,
  kOwnerFinalizer,
  kControllerFinalizer,
  kTeardown
};

struct Edit {
  EditKind kind;
  // The map or list to add to. Reached through maps only, and created if it is absent.
  FieldPath container;
  // The key to set in a map. Without one, the value is appended to a list.
  std::optional<std::string> key;
  std::string value;

  FieldPath Target() const { return key ? container / *key : container; }
  bool IsFinalizer() const {
    return kind == EditKind::kOwnerFinalizer || kind == EditKind::kControllerFinalizer ||
           kind == EditKind::kTeardown;
  }
  // The object already holds exactly this.
  bool IsPresentIn(Json object) const;
  // Adding it would overwrite nothing, repeat nothing and meet no field of another type.
  bool Fits(Json object) const;
};

Edit AddEntry(EditKind kind, FieldPath map, std::string_view key, std::string_view value);
Edit AddItem(EditKind kind, FieldPath list, std::string_view value);

// Turns edits into a patch. Missing parents are created first, because a patch that
// cannot be applied fails the write whatever the failure policy.
JsonPatch BuildPatch(std::span<const Edit> edits, Json object);

}  // namespace clustermark
