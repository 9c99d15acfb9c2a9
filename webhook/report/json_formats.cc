// The three formats that are JSON: our own, SARIF 2.1.0 and OpenReports.
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "http/url.h"
#include "policy/rule.h"
#include "report/formats.h"

namespace clustermark {
namespace {

using Tree = nlohmann::ordered_json;

// ASCII only, so that no name can send a terminal a control character.
std::string Dump(const Tree& tree) {
  return tree.dump(2, ' ', true, Tree::error_handler_t::replace) + "\n";
}

Tree OrNull(const std::string& text) { return text.empty() ? Tree() : Tree(text); }
Tree OrNull(std::uint32_t number) { return number == 0 ? Tree() : Tree(number); }

Tree Remarks(const std::vector<Remark>& remarks) {
  Tree list = Tree::array();
  for (const auto& [source, position, message] : remarks) {
    list.push_back(
        {{"source", OrNull(source)}, {"line", OrNull(position.line)}, {"message", message}});
  }
  return list;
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

void AddSarifNotifications(const std::vector<Remark>& remarks, std::string_view level, Tree& list) {
  for (const auto& [source, position, message] : remarks) {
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
  tree["summary"] = {{"checked", report.judged.size()},
                     {"skipped", report.skipped},
                     {"unreadable", report.Unreadable()}};
  tree["errors"] = Remarks(report.errors);
  tree["notes"] = Remarks(report.notes);
  Tree& findings = tree["findings"] = Tree::array();
  for (const Judged& object : report.judged) {
    for (const Entry& entry : object.entries) {
      Tree& finding = findings.emplace_back();
      finding["rule"] = entry.finding.rule;
      finding["severity"] = ToString(entry.finding.severity);
      finding["kind"] = object.kind;
      finding["namespace"] = object.name_space;
      finding["name"] = object.name;
      finding["field"] = entry.finding.field.ToString();
      finding["file"] = OrNull(object.file);
      finding["line"] = OrNull(entry.position.line);
      finding["message"] = entry.Message();
    }
  }
  return Dump(tree);
}

std::string AsSarif(const Report& report, const ReportStyle& style) {
  Tree driver = {{"name", "clustermark"}, {"version", style.version}};
  for (const Rule& rule : Rules()) {
    driver["rules"].push_back({{"id", rule.id}, {"shortDescription", {{"text", rule.summary}}}});
  }
  Tree notifications = Tree::array();
  AddSarifNotifications(report.errors, "error", notifications);
  AddSarifNotifications(report.notes, "note", notifications);
  Tree run;
  run["tool"]["driver"] = driver;
  run["invocations"].push_back({{"executionSuccessful", report.errors.empty()},
                                {"toolExecutionNotifications", notifications}});
  Tree& results = run["results"] = Tree::array();
  for (const Judged& object : report.judged) {
    for (const Entry& entry : object.entries) results.push_back(SarifResult(object, entry));
  }
  Tree log = {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  log["runs"].push_back(std::move(run));
  return Dump(log);
}

std::string AsOpenReport(const Report& report, const ReportStyle& style) {
  Tree results = Tree::array();
  std::size_t clean = 0;
  for (const Judged& object : report.judged) {
    clean += object.entries.empty() ? 1 : 0;
    for (const Entry& entry : object.entries) results.push_back(OpenReportResult(object, entry));
  }
  const auto add_remarks = [&](const std::vector<Remark>& remarks, std::string_view result) {
    for (const Remark& remark : remarks) {
      results.push_back({{"source", "clustermark"},
                         {"policy", "coverage"},
                         {"result", result},
                         {"message", remark.Prefix() + remark.message}});
    }
  };
  add_remarks(report.errors, "error");
  add_remarks(report.notes, "skip");
  Tree tree = {{"apiVersion", "openreports.io/v1alpha1"}, {"kind", "ClusterReport"}};
  tree["metadata"]["name"] = fmt::format("clustermark-{}", style.command);
  tree["source"] = "clustermark";
  tree["summary"] = {{"pass", clean},
                     {"fail", report.Count(Severity::kDeny)},
                     {"warn", report.Count(Severity::kWarn)},
                     {"error", report.errors.size()},
                     {"skip", report.notes.size()}};
  tree["results"] = std::move(results);
  return Dump(tree);
}

}  // namespace clustermark
