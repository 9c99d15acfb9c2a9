#include "report/formats.h"

namespace clustermark {
namespace {

std::string EscapeCommand(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : Printable(text)) {
    escaped += special.contains(c) ? fmt::format("%{:02X}", c) : std::string(1, c);
  }
  return escaped;
}

std::string Command(std::string_view level, std::string_view title, std::string_view file,
                    Position position, std::string_view message) {
  std::string command = fmt::format("::{} ", level);
  if (!file.empty()) command += fmt::format("file={},", EscapeCommand(file, "%:,"));
  if (position.line != 0) command += fmt::format("line={},col={},", position.line, position.column);
  return command + fmt::format("title={}::{}\n", title, EscapeCommand(message, "%"));
}

}  // namespace

std::string AsGithub(const Report& report, const ReportStyle& /*style*/) {
  std::string text;
  for (const Judged& object : report.judged) {
    for (const Entry& entry : object.entries) {
      text += Command(LevelName(entry.finding.severity), entry.finding.rule, object.file,
                      entry.position, object.Describe() + ": " + entry.Message());
    }
  }
  for (const auto& [words, each] : report.Diagnostics<std::pair<const char*, const char*>>(
           {{{"error", "unreadable"}, {"warning", "not checked"}, {"notice", "note"}}})) {
    text += Command(words.first, words.second, each.source, each.position, each.message);
  }
  return text;
}

}  // namespace clustermark
