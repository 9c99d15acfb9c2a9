// Reads many files at once into one report, whose order is that of the files. Each manifest is
// visited, or else counted as skipped, unchecked or unreadable.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scan/sources.h"
#include "survey/report.h"
#include "yaml/document.h"

namespace clustermark {

// A document being read, and its file's part of the report.
struct ScannedDocument {
  std::size_t source_index;
  const std::string& file;
  Document& document;
  Report& report;

  void AddError(const FieldPath& at, std::string message) const;
  void AddUnchecked(const FieldPath& at, std::string message) const;
  // A list that is malformed or incomplete is an error.
  void ForEachObject(std::string_view name_space,
                     const std::function<void(const Object&, const FieldPath&)>& visit) const;
  // Adds the object to the report.
  Judged& Record(const Object& object) const;
  // For a finding about the object at `at`.
  Entry ToEntry(const FieldPath& at, Finding finding) const;
};

struct ScanOptions {
  // A file in a folder that does not parse is skipped, unless it holds one of these. With none,
  // every file matters.
  std::vector<std::string_view> markers;
  // The files are a command's output, so an empty one means that the command failed.
  bool are_exports = false;
  // A template that holds a marker is unchecked. Otherwise one in a .yaml file is an error.
  bool reports_templates = false;
};

// `visit` runs on several threads, each with a file of its own.
Report ScanFiles(std::span<const Source> sources, const ScanOptions& options,
                 const std::function<void(const ScannedDocument&)>& visit);

// The same for one file that has been read. False unless all of it could be parsed.
bool ScanText(const Source& source, std::size_t index, const std::string& text,
              const ScanOptions& options, Report& report,
              const std::function<void(const ScannedDocument&)>& visit);

bool HasMarker(std::string_view text, std::span<const std::string_view> markers);

inline constexpr std::string_view kNoManifestFound =
    "no manifest was found, as after a wrong PATH or a command that failed";

// For manifests that people wrote.
const ScanOptions& ManifestScan();

}  // namespace clustermark
