#include "survey/report.h"
#include <algorithm>
#include <iterator>
#include <ranges>
#include <set>
#include "base/text.h"

namespace clustermark {

std::string Entry::Message() const {
  std::string message = finding.Message();
  for (const std::string& note : notes) message.append(" ").append(Trim(note));
  return message;
}

Judged Judged::Of(const Object& object) {
  return {.api_version = std::string(object.root().value["apiVersion"].Text()),
          .kind = std::string(object.kind_name()),
          .name_space = std::string(object.name_space()),
          .name = std::string(object.Name())};
}

std::string Judged::Describe() const {
  if (kind.empty()) return "this file";
  return name.empty() && name_space.empty() ? Shorten(kind, 63)
                                            : DescribeObject(kind, name_space, name);
}

bool Judged::Has(Severity severity) const {
  return std::ranges::any_of(
      entries, [&](const Entry& entry) { return entry.finding.severity == severity; });
}

void Report::NotePolicy(const Policy& policy) {
  clusters.emplace_back(policy.cluster.id, policy.id_source);
  NoteExemptions(policy);
}

void Report::NoteExemptions(const Policy& policy) {
  std::vector<std::size_t> covered(policy.config.exemptions.size());
  for (const Judged& object : judged) {
    for (const auto& [index, count] : object.exempted) covered[index] += count;
  }
  for (const auto& [index, exemption] : std::views::enumerate(policy.config.exemptions)) {
    if (exemption.expires)
      notes.push_back({.message = exemption.DescribeExpiry(index, policy.now)});
    if (covered[index] == 0) continue;
    notes.push_back(
        {.message = fmt::format("{} exempted by {}", clustermark::Count(covered[index], "finding"),
                                exemption.Describe(index))});
  }
}

std::size_t Report::Exempted() const {
  std::size_t count = 0;
  for (const Judged& object : judged) {
    for (const std::size_t covered : object.exempted | std::views::values) count += covered;
  }
  return count;
}

void Report::Append(Report other) {
  std::ranges::move(other.judged, std::back_inserter(judged));
  std::ranges::move(other.errors, std::back_inserter(errors));
  std::ranges::move(other.notes, std::back_inserter(notes));
  std::ranges::move(other.unchecked, std::back_inserter(unchecked));
  skipped += other.skipped;
}

std::size_t Report::Checked() const { return std::ranges::count_if(judged, &Judged::is_checked); }

std::size_t Report::Count(Severity severity) const {
  std::size_t count = 0;
  for (const Judged& object : judged) {
    for (const Entry& entry : object.entries)
      count += entry.finding.severity == severity ? entry.finding.Count() : 0;
  }
  return count;
}

std::size_t Report::Unreadable() const {
  std::set<std::string_view> sources;
  for (const Diagnostic& error : errors) sources.insert(error.source);
  return sources.size();
}

std::string Report::Summary() const {
  const auto if_any = [](std::size_t count, std::string_view word) {
    return count == 0 ? "" : fmt::format(", {} {}", count, word);
  };
  return fmt::format("{} checked, {} skipped{}, {} unreadable: {}, {}{}", Checked(), skipped,
                     if_any(unchecked.size(), "unchecked"), Unreadable(),
                     clustermark::Count(Count(Severity::kDeny), "denial"),
                     clustermark::Count(Count(Severity::kWarn), "warning"),
                     if_any(Exempted(), "exempted"));
}

}  // namespace clustermark
