// The documents of a YAML or JSON file, read as kubectl reads them, each able to say where in the
// file a field is.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/position.h"
#include "json/field.h"
#include "json/index.h"
#include "yaml/reader.h"

namespace clustermark {

// A file's lines, found when first asked for.
class Lines {
 public:
  explicit Lines(std::string_view text) : text_(text) {}

  Position PositionOf(std::size_t offset);

  std::size_t OffsetOf(const char* character) const { return character - text_.data(); }
  std::string_view Line(std::size_t number);

 private:
  const std::vector<std::size_t>& Starts();

  std::string_view text_;
  std::vector<std::size_t> starts_;
};

// One document of a file. It is valid only during the visit.
class Document {
 public:
  Document(Json root, std::string_view json, std::span<const ConvertedYaml::Origin> origins,
           Lines& lines)
      : root_(root), json_(json), origins_(origins), lines_(lines), index_(json) {}

  Json root() const { return root_; }
  // From the field's key to the end of its value. An absent field has its nearest ancestor's span,
  // and one that an alias or a merge brought in has that of the alias.
  Span SpanOf(const FieldPath& path);
  Position Locate(const FieldPath& path) { return SpanOf(path).start; }
  // Empty if the line is too long to show.
  std::string LineAt(Position position);

 private:
  Json root_;
  std::string_view json_;
  // Empty when the file itself is JSON.
  std::span<const ConvertedYaml::Origin> origins_;
  Lines& lines_;
  JsonIndex index_;
};

// Skips empty documents. Those before a syntax error are still visited.
ReadResult ForEachDocument(const std::string& text, const std::function<void(Document&)>& visit);

}  // namespace clustermark
