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
  std::size_t OffsetOf(Position position);
  std::string_view Line(std::size_t number);
  // Empty if the line is too long to show.
  std::string Shown(std::size_t number);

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
  Extent ExtentOf(const FieldPath& path);
  // Empty if the line is too long to show.
  std::string LineAt(Position position) { return FileLines().Shown(position.line); }

  // Visits the documents in `text`, which has the lines of the string at `path`. In a `|` block
  // their fields have their own places in the file, and otherwise the string's.
  ReadResult ForEachEmbedded(const FieldPath& path, const std::string& text,
                             const std::function<void(Document&)>& visit);
  // In the text that this document was parsed from, which differs for an embedded one.
  Span OwnSpanOf(const FieldPath& path);

 private:
  struct Embedding {
    Lines* file_lines;
    Span span;
    // Of a `|` block: what to add to a line and to a column.
    std::optional<Position> shift;
  };

  Lines& FileLines() { return embedding_ ? *embedding_->file_lines : lines_; }

  Json root_;
  std::string_view json_;
  // Empty when the file itself is JSON.
  std::span<const ConvertedYaml::Origin> origins_;
  Lines& lines_;
  JsonIndex index_;
  std::optional<Embedding> embedding_;
};

// Skips empty documents. Those before a syntax error are still visited.
ReadResult ForEachDocument(const std::string& text, const std::function<void(Document&)>& visit);

}  // namespace clustermark
