// The forecast for people: a few lines of totals, and then the findings.
#include <fmt/ranges.h>
#include "leaks/leaks.h"
#include "report/formats.h"

namespace clustermark {
namespace {

std::string Plural(std::size_t count, std::string_view kind) {
  if (count == 1) return fmt::format("1 {}", kind);
  if (kind.ends_with("xy") || kind.ends_with("cy"))
    return fmt::format("{} {}ies", count, kind.substr(0, kind.size() - 1));
  return fmt::format("{} {}{}", count, kind, kind.ends_with("ss") ? "es" : "s");
}

class Tally {
 public:
  void Add(const ResourceFate& resource) {
    ++count_;
    ++kinds_[resource.kind];
    gibibytes_ += resource.gibibytes;
  }
  std::size_t count() const { return count_; }

  // `7, holding 120 GiB: 4 Volumes, 3 Instances`.
  std::string ToString() const {
    constexpr std::size_t kMostKinds = 6;
    std::vector<std::pair<std::string_view, std::size_t>> kinds(kinds_.begin(), kinds_.end());
    std::ranges::stable_sort(kinds, std::greater(), &decltype(kinds)::value_type::second);
    std::vector<std::string> counts;
    std::size_t others = count_;
    for (const auto& [kind, count] : kinds | std::views::take(kMostKinds)) {
      counts.push_back(Plural(count, kind));
      others -= count;
    }
    return fmt::format("{}{}{}{}{}", count_,
                       gibibytes_ < 1 ? "" : fmt::format(", holding {:.0f} GiB", gibibytes_),
                       counts.empty() ? "" : ": ", fmt::join(counts, ", "),
                       others == 0 ? "" : fmt::format(" and {} more", others));
  }

 private:
  std::size_t count_ = 0;
  double gibibytes_ = 0;
  std::map<std::string_view, std::size_t> kinds_;
};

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
  for (const std::string& command : leaks.ccoctl) text.Line("  After destroy, run: {}", command);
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
