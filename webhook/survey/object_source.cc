#include "survey/object_source.h"
#include <algorithm>
#include "kube/list_many.h"

namespace clustermark {

Result<SourceReport> LiveSource::Read(std::span<const Selection> selections, const Visitor& visit) {
  auto discovery = Discover(
      client_, std::vector(std::from_range, selections | std::views::transform(&Selection::group)),
      stop_);
  if (!discovery) return std::unexpected(discovery.error().message);
  discovery_ = std::move(*discovery);
  SourceReport read{{.errors = AsErrors(discovery_.list_failures)},
                    std::vector<bool>(selections.size())};
  std::vector<Report> parts(selections.size());
  for (const bool is_last : {false, true}) {
    std::vector<Query> queries;
    std::vector<std::size_t> positions;
    for (const auto& [position, selection] : std::views::enumerate(selections)) {
      const Resource* const resource = discovery_.Find(selection.group, selection.kind);
      if (!resource || selection.comes_last != is_last) continue;
      queries.emplace_back(selection.query).resource = *resource;
      positions.push_back(position);
    }
    const auto visit_item = [&](std::size_t i, Json item) {
      const Resource& resource = queries[i].resource;
      const Object object(item, {.group = resource.Group(), .kind = resource.kind});
      Report& part = parts[positions[i]];
      visit({object, positions[i], part, [&]() -> Judged& {
               Judged& judged = part.judged.emplace_back(Judged::Of(object));
               judged.api_version = resource.api_version;
               return judged;
             }});
    };
    const std::vector<ListFailure> failures = ListMany(client_, queries, visit_item, stop_);
    read.report.errors.append_range(AsErrors(failures));
    for (const auto& [query, position] : std::views::zip(queries, positions)) {
      read.covers[position] =
          !std::ranges::contains(failures, query.resource.FullName(), &ListFailure::what) &&
          (query.resource.namespaced || query.name_space.empty());
    }
  }
  for (Report& part : parts) read.report.Append(std::move(part));
  return read;
}

std::vector<Diagnostic> AsErrors(std::span<const ListFailure> failures) {
  std::vector<Diagnostic> errors;
  for (const auto& [what, cause] : failures) errors.push_back({what, {}, cause});
  return errors;
}

}  // namespace clustermark
