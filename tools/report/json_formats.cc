// The three formats that are JSON: our own, SARIF 2.1.0 and OpenReports.
#include <algorithm>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "http/url.h"
#include "policy/rule.h"
#include "report/formats.h"

namespace clustermark {
namespace {

using Tree = nlohmann::ordered_json;

// ASCII only, so that no name can send a terminal a control character.
std::string Dump(const Tree& tree, int indent) {
  return tree.dump(indent, ' ', true, Tree::error_handler_t::replace);
}

// Adds an item for each finding to the empty list that ends the document. As one tree, they would
// take five times the memory of their text.
std::string DumpWithFindings(const Tree& document, const Report& report,
                             Tree (*item_for)(const Judged&, const Entry&),
                             std::span<const Tree> more = {}) {
  const std::string frame = Dump(document, 2) + "\n";
  const std::size_t end_of_list = frame.rfind("[]") + 1;
  std::string text = frame.substr(0, end_of_list);
  const auto add = [&](const Tree& item) {
    text.append(text.ends_with('[') ? "\n    " : ",\n    ").append(Dump(item, -1));
  };
  for (const Judged& object : report.judged) {
    for (const Entry& entry : object.entries) add(item_for(object, entry));
  }
  std::ranges::for_each(more, add);
  text.append(text.ends_with('[') ? "" : "\n  ").append(frame, end_of_list);
  return text;
}

Tree OrNull(const std::string& text) { return text.empty() ? Tree() : Tree(text); }
Tree OrNull(std::uint32_t number) { return number == 0 ? Tree() : Tree(number); }

Tree Diagnostics(const std::vector<Diagnostic>& diagnostics) {
  Tree list = Tree::array();
  for (const auto& [source, position, message] : diagnostics) {
    list.push_back(
        {{"source", OrNull(source)}, {"line", OrNull(position.line)}, {"message", message}});
  }
  return list;
}

Tree Summary(const Report& report) {
  return {{"checked", report.judged.size()},
          {"skipped", report.skipped},
          {"exempted", report.Exempted()},
          {"unchecked", report.unchecked.size()},
          {"unreadable", report.Unreadable()}};
}

Tree Clusters(const Report& report) {
  Tree list = Tree::array();
  for (const auto& [id, source] : report.clusters) list.push_back({{"id", id}, {"source", source}});
  return list;
}

Tree OwnResult(const Judged& object, const Entry& entry) {
  Tree finding;
  finding["rule"] = entry.finding.rule;
  finding["severity"] = ToString(entry.finding.severity);
  finding["kind"] = object.kind;
  finding["namespace"] = object.name_space;
  finding["name"] = object.name;
  finding["field"] = entry.finding.field.ToString();
  finding["file"] = OrNull(object.file);
  finding["line"] = OrNull(entry.position.line);
  finding["message"] = entry.Message();
  return finding;
}

// SARIF reads `{0}` as a placeholder and `[a](b)` as a link.
Tree SarifMessage(std::string_view message) {
  std::string text;
  for (const char c : message) {
    if (c == '(' && text.ends_with(']')) text += ' ';
    text.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return {{"text", text}};
}

Tree SarifLocation(std::string_view file, Position position) {
  std::vector<std::string> segments;
  for (const std::string_view segment : Split(file, '/'))
    segments.push_back(PercentEncode(segment));
  Tree location;
  location["artifactLocation"]["uri"] =
      fmt::format("{}{}", file.starts_with('/') ? "file://" : "", fmt::join(segments, "/"));
  if (position.line != 0) {
    location["region"] = {{"startLine", position.line}, {"startColumn", position.column}};
  }
  return {{"physicalLocation", location}};
}

Tree SarifResult(const Judged& object, const Entry& entry) {
  Tree location = object.file.empty() ? Tree() : SarifLocation(object.file, entry.position);
  location["logicalLocations"].push_back({{"fullyQualifiedName", object.Describe()}});
  return {{"ruleId", entry.finding.rule},
          {"level", LevelName(entry.finding.severity)},
          {"message", SarifMessage(object.Describe() + ": " + entry.Message())},
          {"locations", Tree::array({location})}};
}

void AddSarifNotifications(const std::vector<Diagnostic>& diagnostics, std::string_view level,
                           Tree& list) {
  for (const auto& [source, position, message] : diagnostics) {
    Tree& notification = list.emplace_back();
    notification = {{"level", level}, {"message", SarifMessage(message)}};
    if (!source.empty()) notification["locations"].push_back(SarifLocation(source, position));
  }
}

Tree OpenReportResult(const Judged& object, const Entry& entry) {
  const bool denies = entry.finding.severity == Severity::kDeny;
  Tree resource = {{"kind", object.kind}, {"name", object.name}};
  if (!object.api_version.empty()) resource["apiVersion"] = object.api_version;
  if (!object.name_space.empty()) resource["namespace"] = object.name_space;
  return {{"source", "clustermark"},
          {"policy", entry.finding.rule},
          {"result", denies ? "fail" : "warn"},
          {"severity", denies ? "high" : "medium"},
          {"message", entry.Message()},
          {"resources", Tree::array({resource})}};
}

}  // namespace

std::string AsJson(const Report& report, const ReportStyle& /*style*/) {
  Tree tree;
  tree["summary"] = Summary(report);
  tree["clusters"] = Clusters(report);
  tree["errors"] = Diagnostics(report.errors);
  std::vector<Diagnostic> notes = report.unchecked;
  notes.append_range(report.notes);
  tree["notes"] = Diagnostics(notes);
  tree["findings"] = Tree::array();
  return DumpWithFindings(tree, report, OwnResult);
}

std::string AsSarif(const Report& report, const ReportStyle& style) {
  Tree driver = {{"name", "clustermark"}, {"version", style.version}};
  for (const Rule& rule : Rules()) {
    driver["rules"].push_back({{"id", rule.id}, {"shortDescription", {{"text", rule.summary}}}});
  }
  Tree notifications = Tree::array();
  AddSarifNotifications(report.errors, "error", notifications);
  AddSarifNotifications(report.unchecked, "warning", notifications);
  AddSarifNotifications(report.notes, "note", notifications);
  Tree run;
  run["tool"]["driver"] = driver;
  run["invocations"].push_back({{"executionSuccessful", report.errors.empty()},
                                {"toolExecutionNotifications", notifications}});
  run["properties"] = {{"summary", Summary(report)}, {"clusters", Clusters(report)}};
  run["results"] = Tree::array();
  Tree log = {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  log["runs"].push_back(std::move(run));
  return DumpWithFindings(log, report, SarifResult);
}

std::string AsOpenReport(const Report& report, const ReportStyle& style) {
  Tree tree = {{"apiVersion", "openreports.io/v1alpha1"}, {"kind", "ClusterReport"}};
  tree["metadata"]["name"] = fmt::format("clustermark-{}", style.command);
  tree["metadata"]["annotations"] = {{"clustermark.dev/summary", Dump(Summary(report), -1)},
                                     {"clustermark.dev/clusters", Dump(Clusters(report), -1)}};
  tree["source"] = "clustermark";
  const auto is_clean = [](const Judged& object) { return object.entries.empty(); };
  tree["summary"] = {{"pass", std::ranges::count_if(report.judged, is_clean)},
                     {"fail", report.Count(Severity::kDeny)},
                     {"warn", report.Count(Severity::kWarn)},
                     {"error", report.errors.size()},
                     {"skip", report.unchecked.size() + report.notes.size()}};
  tree["results"] = Tree::array();
  std::vector<Tree> diagnostics;
  const auto add_diagnostics = [&](const std::vector<Diagnostic>& list, std::string_view result) {
    for (const Diagnostic& diagnostic : list) {
      diagnostics.push_back({{"source", "clustermark"},
                             {"policy", "coverage"},
                             {"result", result},
                             {"message", diagnostic.Prefix() + diagnostic.message}});
    }
  };
  add_diagnostics(report.errors, "error");
  add_diagnostics(report.unchecked, "skip");
  add_diagnostics(report.notes, "skip");
  return DumpWithFindings(tree, report, OpenReportResult, diagnostics);
}

}  // namespace clustermark
