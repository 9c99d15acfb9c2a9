// The three formats that are JSON: our own, SARIF 2.1.0 and OpenReports.
#include <fmt/ranges.h>
#include <algorithm>
#include "json/tree.h"
#include "json/writer.h"
#include "policy/rule.h"
#include "policy/rules.h"
#include "report/formats.h"
#include "report/json_parts.h"
#include "system/files.h"

namespace clustermark {
namespace {

// Writes the tree. `fill` hears of each list as it opens, and may write items into it.
void Write(const JsonTree& tree, const std::function<void(const JsonTree&)>& fill,
           JsonWriter& out) {
  if (!tree.is_structured()) {
    out.Value(tree);
    return;
  }
  tree.is_object() ? out.BeginObject() : out.BeginArray();
  fill(tree);
  for (const auto& [key, value] : tree.items())
    Write(value, fill, tree.is_object() ? out.Key(key) : out);
  out.End();
}

// Fills `list`, which is in the document, with an item for each finding. As one tree, they would
// take five times the memory of their text.
std::string DumpWithFindings(const JsonTree& document, const JsonTree& list, const Report& report,
                             JsonTree (*item_for)(const Judged&, const Entry&)) {
  JsonWriter out(true);
  const JsonTree* const resources =
      document.contains("resources") ? &document["resources"] : nullptr;
  const auto fill = [&](const JsonTree& opened) {
    if (&opened == resources && report.resources) WriteFates(*report.resources, out);
    if (&opened != &list) return;
    for (const Judged& object : report.judged) {
      for (const Entry& entry : object.entries) out.Value(item_for(object, entry));
    }
  };
  Write(document, fill, out);
  return out.Take() + "\n";
}

JsonTree OrNull(const std::string& text) { return text.empty() ? JsonTree() : JsonTree(text); }
JsonTree OrNull(std::uint32_t number) { return number == 0 ? JsonTree() : JsonTree(number); }

JsonTree Diagnostics(const std::vector<Diagnostic>& diagnostics) {
  JsonTree list = JsonTree::array();
  for (const auto& [source, position, message] : diagnostics) {
    list.push_back({{"source", OrNull(source)},
                    {"line", OrNull(position.line)},
                    {"message", Printable(message)}});
  }
  return list;
}

JsonTree Summary(const Report& report) {
  return {{"checked", report.Checked()},
          {"skipped", report.skipped},
          {"exempted", report.Exempted()},
          {"unchecked", report.unchecked.size()},
          {"unreadable", report.Unreadable()}};
}

JsonTree Clusters(const Report& report) {
  JsonTree list = JsonTree::array();
  for (const ClusterUsed& cluster : report.clusters)
    list.push_back({{"id", cluster.id}, {"source", cluster.source}});
  return list;
}

JsonTree OwnResult(const Judged& object, const Entry& entry) {
  JsonTree finding;
  finding["rule"] = entry.finding.rule;
  finding["severity"] = ToString(entry.finding.severity);
  finding["kind"] = object.kind;
  finding["namespace"] = object.name_space;
  finding["name"] = object.name;
  finding["field"] = entry.finding.field.ToString();
  finding["file"] = OrNull(object.file);
  finding["line"] = OrNull(entry.position.line);
  finding["message"] = Printable(entry.Message());
  return finding;
}

// SARIF reads `{0}` as a placeholder and `[a](b)` as a link.
JsonTree SarifMessage(std::string_view message) {
  std::string text;
  for (const char c : Printable(message)) {
    if (c == '(' && text.ends_with(']')) text += ' ';
    text.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return {{"text", text}};
}

// GitHub wants a path from the checkout's root, where CI runs us, and a line.
JsonTree SarifLocation(std::string_view file, Position position) {
  const std::string path = file == "<stdin>" ? "stdin" : FromWorkingFolder(file).native();
  std::vector<std::string> segments;
  for (const std::string_view segment : Split(path, '/'))
    segments.push_back(PercentEncode(segment));
  JsonTree location;
  location["artifactLocation"]["uri"] =
      fmt::format("{}{}", path.starts_with('/') ? "file://" : "", fmt::join(segments, "/"));
  location["region"] = {{"startLine", std::max(position.line, 1U)},
                        {"startColumn", std::max(position.column, 1U)}};
  return {{"physicalLocation", location}};
}

JsonTree SarifResult(const Judged& object, const Entry& entry) {
  // GitHub refuses a whole log in which one result has no file, so a live object gets a made-up
  // one.
  JsonTree location = SarifLocation(
      object.file.empty()
          ? fmt::format("cluster/{}/{}/{}", object.kind, object.name_space, object.name)
          : object.file,
      entry.position);
  location["logicalLocations"].push_back({{"fullyQualifiedName", Printable(object.Describe())}});
  return {{"ruleId", entry.finding.rule},
          {"level", LevelName(entry.finding.severity)},
          {"message", SarifMessage(object.Describe() + ": " + entry.Message())},
          {"locations", JsonTree::array({location})}};
}

JsonTree OpenReportResult(const Judged& object, const Entry& entry) {
  const bool denies = entry.finding.severity == Severity::kDeny;
  JsonTree resource = {{"kind", object.kind}, {"name", object.name}};
  if (!object.api_version.empty()) resource["apiVersion"] = object.api_version;
  if (!object.name_space.empty()) resource["namespace"] = object.name_space;
  return {{"source", "clustermark"},
          {"policy", entry.finding.rule},
          {"result", denies ? "fail" : "warn"},
          {"severity", denies ? "high" : "medium"},
          {"message", Printable(entry.Message())},
          {"resources", JsonTree::array({resource})}};
}

}  // namespace

void WriteFates(std::span<const ResourceFate> resources, JsonWriter& out) {
  for (const ResourceFate& resource : resources) {
    out.BeginObject();
    out.Key("id").String(Printable(resource.id));
    out.Key("kind").String(Printable(resource.kind));
    out.Key("name").String(Printable(resource.name));
    out.Key("fate").String(ToString(resource.fate));
    out.Key("reason").String(Printable(resource.reason));
    out.End();
  }
}

JsonTree ErrorsAsJson(const Report& report) { return Diagnostics(report.errors); }

JsonTree NotesAsJson(const Report& report) {
  std::vector<Diagnostic> notes = report.unchecked;
  notes.append_range(report.notes);
  return Diagnostics(notes);
}

std::string AsJson(const Report& report, const ReportStyle& /*style*/) {
  JsonTree tree;
  tree["summary"] = Summary(report);
  tree["clusters"] = Clusters(report);
  tree["errors"] = ErrorsAsJson(report);
  tree["notes"] = NotesAsJson(report);
  tree["findings"] = JsonTree::array();
  if (report.resources) tree["resources"] = JsonTree::array();
  return DumpWithFindings(tree, tree["findings"], report, OwnResult);
}

std::string AsSarif(const Report& report, const ReportStyle& style) {
  JsonTree driver = {{"name", "clustermark"}, {"version", style.version}};
  for (const Rule& rule : Rules()) {
    driver["rules"].push_back({{"id", rule.id}, {"shortDescription", {{"text", rule.summary}}}});
  }
  JsonTree notifications = JsonTree::array();
  for (const auto& [level, each] : report.Diagnostics({"error", "warning", "note"})) {
    JsonTree& notification = notifications.emplace_back(
        JsonTree{{"level", level}, {"message", SarifMessage(each.message)}});
    if (!each.source.empty())
      notification["locations"].push_back(SarifLocation(each.source, each.position));
  }
  JsonTree run;
  run["tool"]["driver"] = driver;
  run["invocations"].push_back({{"executionSuccessful", report.errors.empty()},
                                {"toolExecutionNotifications", notifications}});
  run["properties"] = {{"summary", Summary(report)}, {"clusters", Clusters(report)}};
  run["results"] = JsonTree::array();
  JsonTree log = {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                  {"version", "2.1.0"}};
  log["runs"].push_back(std::move(run));
  return DumpWithFindings(log, log["runs"][0]["results"], report, SarifResult);
}

std::string AsOpenReport(const Report& report, const ReportStyle& style) {
  JsonTree tree = {{"apiVersion", "openreports.io/v1alpha1"}, {"kind", "ClusterReport"}};
  tree["metadata"]["name"] = fmt::format("clustermark-{}", style.command);
  tree["metadata"]["annotations"] = {{"clustermark.dev/summary", DumpJson(Summary(report))},
                                     {"clustermark.dev/clusters", DumpJson(Clusters(report))}};
  tree["source"] = "clustermark";
  const auto is_clean = [](const Judged& object) { return object.entries.empty(); };
  tree["summary"] = {{"pass", std::ranges::count_if(report.judged, is_clean)},
                     {"fail", report.Count(Severity::kDeny)},
                     {"warn", report.Count(Severity::kWarn)},
                     {"error", report.errors.size()},
                     {"skip", report.unchecked.size() + report.notes.size()}};
  tree["results"] = JsonTree::array();
  for (const auto& [result, each] : report.Diagnostics({"error", "skip", "skip"})) {
    tree["results"].push_back({{"source", "clustermark"},
                               {"policy", "coverage"},
                               {"result", result},
                               {"message", Printable(each.Prefix() + each.message)}});
  }
  return DumpWithFindings(tree, tree["results"], report, OpenReportResult);
}

}  // namespace clustermark
