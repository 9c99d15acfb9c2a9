#include "check/repository.h"
#include <algorithm>
#include "base/text.h"
#include "system/files.h"
#include "system/threads.h"
#include "yaml/document.h"
#include "yaml/encoding.h"

namespace clustermark {
namespace {

// A finding of a rendered overlay has been pointed at the same line, and says more.
void DropRepeats(std::span<CheckedFile> written, std::span<const CheckedFile> rendered) {
  std::set<std::pair<std::string, std::uint32_t>> lines;
  for (const CheckedFile& overlay : rendered) {
    for (const Judged& object : overlay.report.judged) {
      for (const Entry& entry : object.entries)
        lines.emplace(FullPath(object.file), entry.position.line);
    }
  }
  for (CheckedFile& file : written) {
    for (Judged& object : file.report.judged) {
      std::erase_if(object.entries, [&](const Entry& entry) {
        return entry.finding.rule == "stale-id" &&
               lines.contains({FullPath(object.file), entry.position.line});
      });
    }
    std::erase_if(file.report.judged, [](const Judged& object) {
      return !object.is_checked && object.entries.empty() && object.exempted.empty();
    });
  }
}

}  // namespace

Repository::Repository(std::vector<Source> sources, Fleet fleet, CheckOptions options)
    : sources_(std::move(sources)),
      fleet_(std::move(fleet)),
      options_(std::move(options)),
      kustomizations_(sources_),
      first_rendered_(sources_.size()) {
  for (Source& source : sources_) source.KeepIfStream();
  for (const Policy& policy : fleet_.policies | std::views::drop(1))
    live_.push_back(policy.cluster.id);
  for (const Policy& policy : fleet_.policies) {
    clusters_.push_back({OldIds(policy.cluster.id, options_.old_ids, live_)});
  }
}

std::vector<std::vector<std::string>> Repository::RenderOverlays() {
  const std::vector<std::size_t> overlays = kustomizations_.Overlays(fleet_.cluster_of);
  std::vector<std::vector<std::string>> inputs;
  for (const std::size_t overlay : overlays) {
    inputs.push_back(kustomizations_.TakeInputs(sources_[overlay]));
    sources_.push_back({.path = "-", .stdin_name = sources_[overlay].path});
    fleet_.cluster_of.push_back(fleet_.cluster_of[overlay]);
  }
  ParallelFor(overlays.size(), [&](std::size_t i) {
    Source& rendered = sources_[first_rendered_ + i];
    if (auto text = RenderOverlay(sources_[overlays[i]])) {
      rendered.kept = std::move(*text);
    } else {
      rendered.error = text.error();
    }
  });
  return inputs;
}

CheckedFile Repository::CheckText(std::size_t index, const std::string& text) const {
  const Source& source = sources_[index];
  const ClusterState& cluster = clusters_[fleet_.cluster_of[index]];
  return CheckFile(source, text,
                   {PolicyOf(index), cluster.old_ids, cluster.unclaimed, path_names_, options_,
                    index < first_rendered_ ? kustomizations_.RoleOf(source) : Role::kManifest});
}

CheckedFile Repository::CheckSource(std::size_t index) const {
  const Source& source = sources_[index];
  Result<std::string> text = source.ReadBytes();
  // An image or an archive is not searched, and is not worth decoding.
  const bool has_mark = text && (text->starts_with("\xFF\xFE") || text->starts_with("\xFE\xFF"));
  if (source.is_other && text && !has_mark && text->contains('\0')) return {};
  if (text) {
    const std::optional<std::string> decoded = ToUtf8(*text);
    return CheckText(index, decoded ? *decoded : *text);
  }
  CheckedFile unread;
  (source.is_other ? unread.report.notes : unread.report.errors)
      .push_back({source.Name(), {}, text.error()});
  return unread;
}

void Repository::LearnOldIds(std::span<const CheckedFile> files) {
  std::vector<IdEvidence> evidence(clusters_.size());
  for (const auto& [file, cluster] : std::views::zip(files, fleet_.cluster_of))
    evidence[cluster].Merge(file.evidence);
  // Files of no cluster are searched for every dead id.
  OldIds& dead = clusters_[Fleet::kNoCluster].old_ids;
  for (auto [cluster, shown] : std::views::zip(clusters_, evidence) | std::views::drop(1)) {
    const std::string& id = cluster.old_ids.id();
    const Ids learnt = shown.OldIdsOf(id);
    for (const std::string& given : options_.old_ids) {
      const bool has_its_name =
          HasInstallerShape(given) && HasInstallerShape(id) && NameIn(given) == NameIn(id);
      if (live_.size() > 1 && !has_its_name && !learnt.contains(given))
        cluster.unclaimed.insert(given);
    }
    cluster.old_ids.Add(learnt);
    for (const std::string& old : learnt) {
      if (!std::ranges::contains(live_, old)) dead.Add({old});
    }
  }
  OldIds every;
  for (const ClusterState& cluster : clusters_) every.Add(cluster.old_ids.known());
  for (const Source& source : sources_) {
    if (every.known().empty() || every.Find(source.path).empty()) continue;
    const std::vector<std::string_view> names = Split(source.path, '/');
    path_names_.files.emplace(names.back());
    for (std::size_t i = 0; i + 1 < names.size(); ++i) {
      path_names_.folders.emplace(names[i]);
      if (i > 0) path_names_.folders.insert(fmt::format("{}/{}", names[i - 1], names[i]));
    }
  }
}

// A hub's files may name a spoke's old id, which only the admin can say what to do with.
void Repository::NoteOtherClustersIds(std::size_t index, CheckedFile& file) const {
  const Ids& own = OldIdsOf(index).known();
  const OldIds& dead = clusters_[Fleet::kNoCluster].old_ids;
  if (fleet_.cluster_of[index] == Fleet::kNoCluster || live_.size() == 1 ||
      !dead.MayBeAmong(file.suffixes))
    return;
  const std::string text = sources_[index].Read().value_or("");
  for (const Mention& mention : dead.Find(text)) {
    if (own.contains(mention.id)) continue;
    file.report.notes.push_back(
        {sources_[index].Name(), Lines(text).PositionOf(mention.offset),
         fmt::format("this has {}, an old id of another cluster", Quote(mention.id))});
    return;
  }
}

std::vector<CheckedFile> Repository::Check() {
  const auto inputs = options_.renders_overlays ? RenderOverlays() : decltype(RenderOverlays())();
  std::vector<CheckedFile> files(sources_.size());
  ParallelFor(files.size(), [&](std::size_t i) {
    if (!sources_[i].is_other) files[i] = CheckSource(i);
  });
  LearnOldIds(files);
  const auto knows_old_id = [](const ClusterState& each) { return !each.old_ids.known().empty(); };
  if (std::ranges::any_of(clusters_, knows_old_id)) {
    ParallelFor(files.size(), [&](std::size_t i) {
      const OldIds& ids = OldIdsOf(i);
      if (sources_[i].is_other ? !ids.known().empty() : ids.MayBeAmong(files[i].suffixes))
        files[i] = CheckSource(i);
      if (i >= first_rendered_) return;
      NoteOtherClustersIds(i, files[i]);
      const std::string& path = sources_[i].path;
      if (std::ranges::contains(ids.Find(path), false, &Mention::is_guess))
        files[i].report.notes.push_back(
            {path, {}, "its path has an old id; `fix` renames no file"});
    });
  }
  if (inputs.empty()) return files;
  const std::span rendered = std::span(files).subspan(first_rendered_);
  ParallelFor(inputs.size(), [&](std::size_t i) {
    PointAtSources(rendered[i].report, inputs[i]);
    rendered[i].substitutions.clear();
  });
  DropRepeats(std::span(files).first(first_rendered_), rendered);
  return files;
}

Report Repository::Summarize(std::span<CheckedFile> files) const {
  struct Counts {
    std::size_t checked, unchecked, denials, warnings;
  };
  std::vector<Counts> counts(clusters_.size());
  Report report;
  for (auto [file, cluster] : std::views::zip(files, fleet_.cluster_of)) {
    counts[cluster].checked += file.report.Checked();
    counts[cluster].unchecked += file.report.unchecked.size();
    counts[cluster].denials += file.report.Count(Severity::kDeny);
    counts[cluster].warnings += file.report.Count(Severity::kWarn);
    report.Append(std::move(file.report));
  }
  fleet_.NoteIn(report);
  if (!fleet_.is_named_by_files) return report;
  for (auto [used, its] : std::views::zip(report.clusters, std::span(counts).subspan(1))) {
    used.summary =
        fmt::format("{} checked, {}{}, {}", its.checked,
                    its.unchecked == 0 ? "" : fmt::format("{} unchecked, ", its.unchecked),
                    Count(its.denials, "denial"), Count(its.warnings, "warning"));
  }
  return report;
}

}  // namespace clustermark
