#include "leaks/tally.h"
#include <fmt/ranges.h>

namespace clustermark {
namespace {

std::string Plural(std::size_t count, std::string_view kind) {
  if (count == 1) return fmt::format("1 {}", kind);
  if (kind.ends_with("xy") || kind.ends_with("cy"))
    return fmt::format("{} {}ies", count, kind.substr(0, kind.size() - 1));
  return fmt::format("{} {}{}", count, kind, kind.ends_with("ss") ? "es" : "s");
}

}  // namespace

Tally TallyOf(std::span<const ResourceFate> resources) {
  Tally tally;
  for (const ResourceFate& resource : resources) tally.Add(resource);
  return tally;
}

std::string Tally::Kinds() const {
  constexpr std::size_t kMostKinds = 6;
  std::vector<std::pair<std::string_view, std::size_t>> kinds(kinds_.begin(), kinds_.end());
  std::ranges::stable_sort(kinds, std::greater(), &decltype(kinds)::value_type::second);
  std::vector<std::string> counts;
  std::size_t others = count_;
  for (const auto& [kind, count] : kinds | std::views::take(kMostKinds)) {
    counts.push_back(Plural(count, kind));
    others -= count;
  }
  return fmt::format("{}{}", fmt::join(counts, ", "),
                     others == 0 ? "" : fmt::format(" and {} more", others));
}

std::string Tally::ToString() const {
  return fmt::format("{}{}{}{}", count_,
                     gibibytes_ < 1 ? "" : fmt::format(", holding {:.0f} GiB", gibibytes_),
                     count_ == 0 ? "" : ": ", Kinds());
}

}  // namespace clustermark
