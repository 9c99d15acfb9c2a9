#include "fix/fix.h"
#include <algorithm>
#include <filesystem>
#include "base/text.h"
#include "fix/cautions.h"
#include "fix/diff.h"
#include "system/files.h"
#include "system/threads.h"
#include "yaml/encoding.h"

namespace clustermark {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHasChanged = "it has changed meanwhile; run this again";

fs::path Resolved(const fs::path& path) {
  std::error_code error;
  fs::path resolved = fs::canonical(path, error);
  return error ? FullPath(path) : resolved;
}

std::string Decoded(const std::string& bytes) { return ToUtf8(bytes).value_or(bytes); }

// Gives the new bytes and their text.
Result<std::pair<std::string, std::string>> Substitute(const std::string& bytes,
                                                       std::span<const Substitution> all) {
  const std::string text = Decoded(bytes);
  OriginalBytes original(bytes, text);
  std::string new_bytes;
  std::string new_text;
  std::size_t bytes_done = 0;
  std::size_t text_done = 0;
  for (const auto& [offset, before, after] : all) {
    if (offset > text.size() || !std::string_view(text).substr(offset).starts_with(before))
      return std::unexpected(std::string(kHasChanged));
    new_text.append(text, text_done, offset - text_done).append(after);
    text_done = offset + before.size();
    new_bytes.append(bytes, bytes_done, original.Find(offset) - bytes_done)
        .append(original.Encode(after));
    bytes_done = std::min(original.Find(text_done - 1) + original.unit_size(), bytes.size());
  }
  new_text.append(text, text_done);
  new_bytes.append(bytes, bytes_done);
  if (Decoded(new_bytes) != new_text) return Fail("its encoding would not survive the change");
  return std::pair(std::move(new_bytes), std::move(new_text));
}

// The result is read as any file is, and must be better in every way.
Result<> Verify(const CheckedFile& before, const CheckedFile& after) {
  if (!after.report.errors.empty())
    return Fail("the result could not be read: {}", after.report.errors.front().message);
  if (!after.substitutions.empty()) return Fail("the result would need another repair");
  std::set<std::pair<std::uint32_t, std::string>> denied;
  for (const CheckedFile* const file : {&before, &after}) {
    for (const Judged& object : file->report.judged) {
      for (const auto& [finding, position, line, notes] : object.entries) {
        if (finding.severity != Severity::kDeny) continue;
        const bool is_new = denied.emplace(position.line, finding.rule).second;
        if (is_new && file == &after) return Fail("in the result, {}", finding.Headline());
      }
    }
  }
  return {};
}

// Why each file that a link leads to must be left, by its position.
std::map<std::size_t, std::string> LinkObstacles(const Repository& repository,
                                                 std::span<const std::string> roots) {
  const std::span<const Source> sources = repository.sources();
  if (std::ranges::all_of(sources,
                          [](const Source& each) { return each.discovered && !each.is_linked; }))
    return {};
  const std::vector<fs::path> places(std::from_range, roots | std::views::transform(Resolved));
  std::map<fs::path, std::vector<std::size_t>> by_target;
  for (const auto& [index, source] : std::views::enumerate(sources)) {
    if (source.path != "-") by_target[Resolved(source.path)].push_back(index);
  }
  std::map<std::size_t, std::string> obstacles;
  for (const auto& [target, names] : by_target) {
    std::set<const Policy*> clusters;
    for (const std::size_t name : names) clusters.insert(&repository.PolicyOf(name));
    for (const std::size_t name : names) {
      if (clusters.size() > 1) {
        obstacles[name] = "through a link, it is not this cluster's file alone";
      } else if (sources[name].is_linked &&
                 std::ranges::none_of(places, std::bind_front(IsWithin, target))) {
        obstacles[name] =
            fmt::format("it is a link to {}; name that file to repair it", target.native());
      }
    }
  }
  return obstacles;
}

struct FileOutcome {
  std::optional<Rewrite> rewrite;
  std::vector<Change> changes;
};

// Says which ids were replaced on a guess, and which files still have each. Once this run has taken
// one out of the providerSpecs, nothing shows it any more.
void CautionForGuesses(const Repository& repository,
                       const std::set<std::pair<const OldIds*, std::string>>& guesses,
                       std::span<const CheckedFile> files, std::vector<Diagnostic>& cautions) {
  std::multimap<std::pair<const OldIds*, std::string_view>, std::size_t> by_suffix;
  for (std::size_t i = 0; i < files.size() && !guesses.empty(); ++i) {
    for (const std::string& suffix : files[i].suffixes)
      by_suffix.insert({{&repository.OldIdsOf(i), suffix}, i});
  }
  for (const auto& [cluster, id] : guesses) {
    std::vector<std::string> holders;
    for (auto [file, end] = by_suffix.equal_range({cluster, SuffixOf(id)}); file != end; ++file)
      holders.push_back(repository.sources()[file->second].Name());
    cautions.push_back(
        {.message = fmt::format("{} is taken for an old id by its shape alone, so see that it is "
                                "one. It is replaced only in providerSpecs{}",
                                Quote(id),
                                holders.empty() ? ""
                                                : fmt::format("; --old-id {} replaces it in {} too",
                                                              id, FirstFew(holders, 3)))});
  }
}

// On success, `file` becomes the check of the result.
Result<FileOutcome> FixFile(const Repository& repository, std::size_t index, CheckedFile& file) {
  const Source& source = repository.sources()[index];
  if (!file.report.errors.empty()) return Fail("it could not be read whole");
  auto bytes = source.ReadBytes();
  if (!bytes) return Propagate(bytes);
  auto result = Substitute(*bytes, file.substitutions);
  if (!result) return Propagate(result);
  CheckedFile after = repository.CheckText(index, result->second);
  if (const auto verified = Verify(file, after); !verified) return Propagate(verified);
  std::string path = source.path;
  if (path != "-" && (source.is_linked || !source.discovered)) path = Resolved(path);
  FileOutcome outcome{Rewrite{std::move(path), std::move(*bytes), std::move(result->first),
                              file.substitutions.size()},
                      ChangesBetween(file.report, after.report, repository.OldIdsOf(index))};
  // The notes on other clusters' ids still apply after the repair.
  after.report.notes = std::move(file.report.notes);
  file = std::move(after);
  return outcome;
}

}  // namespace

FixPlan PlanFix(Repository& repository, std::span<const std::string> roots) {
  std::vector<CheckedFile> files = repository.Check();
  const std::map<std::size_t, std::string> obstacles = LinkObstacles(repository, roots);
  const SetNames sets = NamesOfSets(repository, files);
  std::set<std::pair<const OldIds*, std::string>> guesses;
  for (const auto& [index, file] : std::views::enumerate(files)) {
    const OldIds& ids = repository.OldIdsOf(index);
    for (const std::string& id : file.evidence.in_provider_specs) {
      if (!file.substitutions.empty() && !ids.known().contains(id)) guesses.emplace(&ids, id);
    }
  }
  std::vector<FileOutcome> outcomes(files.size());
  ParallelFor(files.size(), [&](std::size_t i) {
    if (files[i].substitutions.empty()) return;
    auto outcome =
        obstacles.contains(i) ? std::unexpected(obstacles.at(i)) : FixFile(repository, i, files[i]);
    if (outcome) {
      outcomes[i] = std::move(*outcome);
    } else {
      files[i].report.notes.push_back(
          {repository.sources()[i].Name(), {}, "left as it is, since " + outcome.error()});
    }
  });
  FixPlan plan;
  std::set<std::string> targets;
  std::set<const OldIds*> cautioned;
  for (auto [index, outcome] : std::views::enumerate(outcomes)) {
    if (!outcome.rewrite || !targets.insert(FullPath(outcome.rewrite->path)).second) continue;
    plan.rewrites.push_back(std::move(*outcome.rewrite));
    for (const Change& change : outcome.changes)
      plan.cautions.push_back(CautionFor(change, repository.PolicyOf(index).cluster.id, sets));
    const OldIds& ids = repository.OldIdsOf(index);
    if (!cautioned.insert(&ids).second) continue;
    for (const std::string& old : ids.known()) {
      if (!plan.old_ids.insert(old).second) continue;
      if (const auto caution = CautionForName(old, ids.id())) plan.cautions.push_back(*caution);
    }
  }
  CautionForGuesses(repository, guesses, files, plan.cautions);
  plan.left = repository.Summarize(files);
  return plan;
}

fs::path BaseOfDiff(std::span<const std::string> roots) {
  const auto is_here = [](const std::string& root) {
    return FromWorkingFolder(Resolved(root)).is_relative();
  };
  if (std::ranges::all_of(roots, is_here)) return FullPath(".");
  fs::path base = Resolved(roots.front());
  const auto is_inside = [&](const std::string& root) { return IsWithin(Resolved(root), base); };
  std::error_code ignored;
  while (base.has_relative_path() &&
         !(fs::is_directory(base, ignored) && std::ranges::all_of(roots, is_inside)))
    base = base.parent_path();
  return base;
}

std::string DiffOf(const Rewrite& rewrite, const fs::path& base) {
  return UnifiedDiff(Resolved(rewrite.path).lexically_relative(base).native(), rewrite.before,
                     rewrite.after);
}

Result<> Apply(const Rewrite& rewrite) {
  std::error_code error;
  const fs::file_status status = fs::status(rewrite.path, error);
  if (!fs::is_regular_file(status)) return Fail("it is no regular file, so it cannot be rewritten");
  if (ReadFile(rewrite.path) != rewrite.before) return std::unexpected(std::string(kHasChanged));
  return WriteFile(rewrite.path, rewrite.after, status.permissions());
}

}  // namespace clustermark
