// Accounts for each old id in a file's text: as a finding of the object that holds it, and where
// that is safe as a substitution. It goes by the text, so that it misses nothing that grep finds.
#pragma once

#include "check/file_check.h"
#include "scan/scanner.h"

namespace clustermark {

class StaleText {
 public:
  StaleText(const Source& source, const std::string& text, const FileContext& context,
            CheckedFile& checked);

  // Passes over the old ids that this field names on purpose.
  void Ignore(Document& document, const FieldPath& at);
  // Takes those in an object that no object inside it has taken. `judged` is the object's place in
  // the report, if it has one. Another cluster's id is replaced only in an object that
  // `is_applied_here` and is labelled with that id.
  void TakeObject(const ScannedDocument& scanned, const Request& request, const FieldPath& at,
                  Judged* judged, bool is_applied_here);
  // Takes those in comments, and in text that could not be parsed.
  void TakeRest(bool is_parsed);

 private:
  struct Found {
    const Mention* mention;
    Trace trace;
    // Its object is mislabelled with that very id.
    bool is_copied = false;
  };

  // The positions of the mentions in that field.
  std::ranges::iota_view<std::size_t, std::size_t> In(Document& document,
                                                      const FieldPath& at) const;
  void UpdateFileObstacle(const Object& object);
  std::string_view ObstacleOf(const Found& found) const;
  bool NamesPath(const Found& found) const;
  // Plans the substitutions, and adds the findings to `judged`.
  void Judge(const Request& request, std::vector<Found> found, Judged& judged);
  // For what is in the report only if it has such a finding.
  void JudgeAlone(const Request& request, std::vector<Found> found, Judged holder);

  const Source& source_;
  std::string_view text_;
  const FileContext& context_;
  CheckedFile& checked_;
  Lines lines_;
  std::vector<Mention> mentions_;
  std::vector<bool> is_taken_;
  // Why `fix` must leave the whole file. Empty if it need not.
  std::string_view file_obstacle_;
};

}  // namespace clustermark
