// The forecast for people: a few lines of totals, and then the findings.
#include "leaks/leaks.h"
#include "leaks/tally.h"
#include "report/formats.h"

namespace clustermark {
namespace {

Printout Totals(const Leaks& leaks) {
  Tally deleted;
  Tally left;
  Tally blocking;
  Tally others;
  if (leaks.report.resources) {
    for (const ResourceFate& resource : *leaks.report.resources) {
      if (resource.fate == Fate::kDeleted) deleted.Add(resource);
      if (resource.fate == Fate::kBlocks) blocking.Add(resource);
      if (resource.fate == Fate::kSurvives)
        (resource.is_the_clusters ? left : others).Add(resource);
    }
  }
  Printout text;
  if (!leaks.report.errors.empty()) text.Line("This forecast is incomplete: see the errors.");
  text.Line("{}", blocking.count() == 0 ? "Nothing that was listed blocks destroy."
                                        : "Destroy would not finish. Clear what blocks it first.");
  text.Line("  Deleted:  {}", deleted.ToString());
  text.Line("  Survives: {}", left.ToString());
  text.Line("  Blocks:   {}", blocking.ToString());
  if (others.count() > 0) text.Line("  Unrelated, and left alone: {}", others.count());
  for (const std::string& command : leaks.ccoctl)
    text.Line("  After destroy, unless another cluster has its name, run: {}", command);
  return text;
}

}  // namespace

Printout LeaksAsText(const Leaks& leaks, bool colour) {
  // What is hardest to undo comes first.
  constexpr std::array<std::string_view, 3> kOrder = {"collateral", "will-block", "will-leak"};
  using Cause = std::tuple<std::ptrdiff_t, std::string_view, std::string_view>;
  std::map<Cause, Printout> groups;
  for (const auto& [index, judged] : std::views::enumerate(leaks.report.judged)) {
    for (const Entry& entry : judged.entries) {
      const Finding& finding = entry.finding;
      const std::string_view name = leaks.report.resources
                                        ? std::string_view((*leaks.report.resources)[index].name)
                                        : judged.name;
      groups[{std::ranges::find(kOrder, finding.rule) - kOrder.begin(), finding.consequence,
              finding.remedy}] += Headline(judged, entry, colour, name == judged.name ? "" : name);
    }
  }
  Printout text = Totals(leaks);
  for (const auto& [cause, headlines] : groups) {
    (text.Line("") += headlines).Line("  {}", std::get<1>(cause)).Line("  {}", std::get<2>(cause));
  }
  return text.Line("");
}

}  // namespace clustermark
