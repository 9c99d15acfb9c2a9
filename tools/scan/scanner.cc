#include "scan/scanner.h"
#include <algorithm>
#include <filesystem>
#include "scan/objects.h"
#include "system/threads.h"

namespace clustermark {

bool HasMarker(std::string_view text, std::span<const std::string_view> markers) {
  return std::ranges::any_of(markers, [&](std::string_view word) { return text.contains(word); });
}

void ScannedDocument::AddError(const FieldPath& at, std::string message) const {
  report.errors.push_back({file, document.Locate(at), std::move(message)});
}

void ScannedDocument::AddUnchecked(const FieldPath& at, std::string message) const {
  report.unchecked.push_back({file, document.Locate(at), std::move(message)});
}

void ScannedDocument::ForEachObject(
    std::string_view name_space,
    const std::function<void(const Object&, const FieldPath&)>& visit) const {
  clustermark::ForEachObject(document.root(), name_space, visit,
                             std::bind_front(&ScannedDocument::AddError, this));
}

Judged& ScannedDocument::Record(const Object& object) const {
  Judged& judged = report.judged.emplace_back(Judged::Of(object));
  judged.file = file;
  return judged;
}

Entry ScannedDocument::ToEntry(const FieldPath& at, Finding finding) const {
  const Position position = document.Locate(at / finding.field);
  return {std::move(finding), position, document.LineAt(position)};
}

bool ScanText(const Source& source, std::size_t index, const std::string& text,
              const ScanOptions& options, Report& report,
              const std::function<void(const ScannedDocument&)>& visit) {
  bool is_empty = true;
  const ReadResult read = source.is_template ? std::unexpected(ReadError{.is_template = true})
                                             : ForEachDocument(text, [&](Document& document) {
                                                 is_empty = false;
                                                 visit({index, source.Name(), document, report});
                                               });
  if (read && is_empty && options.are_exports) {
    report.errors.push_back(
        {source.Name(), {}, "this is empty, as a command that failed leaves it"});
  }
  if (read) return true;
  // In another encoding no marker would be found. `._NAME` is binary data that macOS leaves.
  const bool is_text = !text.contains('\0') ||
                       std::filesystem::path(source.path).filename().native().starts_with("._");
  if (source.discovered && !options.markers.empty() && is_text &&
      !HasMarker(text, options.markers)) {
    ++report.skipped;
  } else if (read.error().is_template && options.reports_templates) {
    report.unchecked.push_back(
        {source.Name(), read.error().position,
         "this is an unrendered template; pipe what it renders to into `clustermark check -`"});
  } else {
    report.errors.push_back({source.Name(), read.error().position, read.error().message});
  }
  return false;
}

Report ScanFiles(std::span<const Source> sources, const ScanOptions& options,
                 const std::function<void(const ScannedDocument&)>& visit) {
  std::vector<Report> parts(sources.size());
  ParallelFor(sources.size(), [&](std::size_t index) {
    const Source& source = sources[index];
    if (source.is_template && !options.reports_templates) return;
    if (const auto text = source.Read()) {
      ScanText(source, index, *text, options, parts[index], visit);
    } else {
      parts[index].errors.push_back({source.Name(), {}, text.error()});
    }
  });
  Report report;
  for (Report& part : parts) report.Append(std::move(part));
  return report;
}

const ScanOptions& ManifestScan() {
  static const ScanOptions kOptions{.markers = JudgedGroups(), .reports_templates = true};
  return kOptions;
}

}  // namespace clustermark
