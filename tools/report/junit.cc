#include "report/junit.h"

#include <algorithm>
#include <array>

#include "report/formats.h"

namespace clustermark {
namespace {

using enum TestCase::Outcome;

std::string EscapeXml(std::string_view text) {
  std::string escaped;
  for (const char c : Printable(text)) {
    escaped += std::string_view("<>&\"").contains(c) ? fmt::format("&#{};", static_cast<int>(c))
                                                     : std::string(1, c);
  }
  return escaped;
}

std::string Element(const TestCase& test) {
  const std::string start = fmt::format(R"(    <testcase classname="{}" name="{}")",
                                        EscapeXml(test.group), EscapeXml(test.name));
  if (test.lines.empty()) return start + "/>\n";
  constexpr std::array kTags = {"system-out", "failure", "error", "skipped"};
  const char* const tag = kTags.at(std::to_underlying(test.outcome));
  std::string body;
  for (const std::string& line : test.lines) body += EscapeXml(line) + "\n";
  const std::string message =
      test.outcome == kPassed ? "" : fmt::format(R"( message="{}")", EscapeXml(test.lines.front()));
  return fmt::format("{}>\n      <{}{}>{}</{}>\n    </testcase>\n", start, tag, message, body, tag);
}

}  // namespace

std::string JunitSuite(std::string_view name, std::span<const TestCase> cases,
                       std::span<const std::pair<std::string, std::string>> properties) {
  const auto count = [&](TestCase::Outcome outcome) {
    return std::ranges::count(cases, outcome, &TestCase::outcome);
  };
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      R"(  <testsuite name="clustermark {}" tests="{}" failures="{}" errors="{}" skipped="{}">)"
      "\n",
      name, cases.size(), count(kFailure), count(kError), count(kSkipped));
  if (!properties.empty()) xml += "    <properties>\n";
  for (const auto& [key, value] : properties) {
    xml += fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", key, EscapeXml(value));
  }
  if (!properties.empty()) xml += "    </properties>\n";
  for (const TestCase& test : cases) xml += Element(test);
  return xml + "  </testsuite>\n</testsuites>\n";
}

std::string AsJunit(const Report& report, const ReportStyle& style) {
  std::vector<TestCase> cases;
  for (const Judged& object : report.judged) {
    const bool fails = style.strict ? !object.entries.empty() : object.Has(Severity::kDeny);
    TestCase& test = cases.emplace_back(object.file.empty() ? "cluster" : object.file,
                                        object.Describe(), fails ? kFailure : kPassed);
    for (const Entry& entry : object.entries) {
      test.lines.push_back(fmt::format("{}: {}: [{}] {}", Place(test.group, entry.position),
                                       LevelName(entry.finding.severity), entry.finding.rule,
                                       entry.Message()));
    }
  }
  for (const auto& [kind, each] : report.Diagnostics<std::pair<const char*, TestCase::Outcome>>(
           {{{"readable", kError},
             {"not checked", style.strict ? kFailure : kSkipped},
             {"note", kSkipped}}})) {
    cases.push_back({each.source, kind.first, kind.second, {each.Prefix() + each.message}});
  }
  std::vector<std::pair<std::string, std::string>> properties = {
      {"exempted", std::to_string(report.Exempted())}};
  for (const auto& [id, source, summary] : report.clusters) {
    properties.insert(properties.end(), {{"cluster.id", id}, {"cluster.source", source}});
  }
  return JunitSuite(style.command, cases, properties);
}

}  // namespace clustermark
