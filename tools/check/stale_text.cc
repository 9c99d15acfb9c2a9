#include "check/stale_text.h"
#include <algorithm>
#include <cctype>
#include "base/text.h"
#include "check/deleting.h"
#include "platform/infrastructure.h"

namespace clustermark {
namespace {

// Each is the remedy where `fix` must not simply replace the id.
constexpr std::string_view kNoCluster =
    "This file belongs to no cluster: correct it by hand, or give its path an id under `clusters` "
    "in the config.";
constexpr std::string_view kNoManifest =
    "This is no manifest, and may be a record of that cluster: correct it by hand, or leave it out "
    "with --exclude.";
constexpr std::string_view kIdentity =
    "This describes that cluster, and destroy goes by it, so never edit it: export it again, or "
    "move it away.";
constexpr std::string_view kEncrypted =
    "An edit would break the encryption, so encrypt it again with the new id.";
constexpr std::string_view kMayBeUnwanted =
    "A policy here names objects to delete, and this may be one of them, so decide by hand.";
constexpr std::string_view kMayDelete =
    "This may delete by that id, and with the new one would delete from the live cluster, so "
    "decide by hand.";
constexpr std::string_view kPath = "This names a file or folder, so rename the two together.";
constexpr std::string_view kUnclaimed = "It may be meant for another cluster, so decide by hand.";
constexpr std::string_view kOtherShape =
    "It is not of the installer's shape, and may be another word here, so correct it by hand.";

// kustomize reads values from these.
bool HoldsSettings(std::string_view path) {
  return path.ends_with(".env") || path.ends_with(".properties");
}

// One that holds for every id in the object.
std::string_view ObstacleIn(const Object& object, std::string_view file, std::string_view id) {
  if (object.kind_name() == "SealedSecret") return kEncrypted;
  if (const auto named = ClusterNamedBy(object, file); named && named->id != id) return kIdentity;
  return MayDeleteById(object) ? kMayDelete : "";
}

// For a template, by the indentation below each line that has the key.
std::vector<Extent> ProviderSpecsIn(std::string_view text) {
  std::vector<Extent> extents;
  std::size_t depth = std::string_view::npos;
  for (const std::string_view line : Split(text, '\n')) {
    const std::string_view code = Trim(line);
    const std::size_t start = line.data() - text.data();
    const std::size_t indent = line.find_first_not_of(' ');
    if (code.empty() || code.starts_with('#') || code.starts_with('{')) continue;
    if (depth != std::string_view::npos && indent > depth) {
      extents.back().end = start + line.size();
    } else if (depth = code.starts_with("providerSpec:") ? indent : std::string_view::npos;
               depth != std::string_view::npos) {
      extents.push_back({start, start + line.size()});
    }
  }
  return extents;
}

// A patch's value is known by the field that it is for.
FieldPath TargetOf(Json operation) {
  FieldPath path;
  for (const std::string_view step : Split(operation["path"].Text().substr(1), '/')) {
    std::string key(step);
    for (auto at = key.find("~1"); at != std::string_view::npos; at = key.find("~1", at))
      key.replace(at, 2, "/");
    path = path / key;
  }
  return path;
}

}  // namespace

StaleText::StaleText(const Source& source, const std::string& text, const FileContext& context,
                     CheckedFile& checked)
    : source_(source), text_(text), context_(context), checked_(checked), lines_(text) {
  checked.suffixes = OtherSuffixes(text, context.old_ids.id());
  if (!checked.suffixes.empty() || !context.options.old_ids.empty())
    mentions_ = context.old_ids.Find(text);
  is_taken_.resize(mentions_.size());
  if (mentions_.empty() || source.path == "-" || HasManifestName(source.path)) return;
  if (!HoldsSettings(source.path)) file_obstacle_ = kNoManifest;
  if (text.contains("sops_mac=")) file_obstacle_ = kEncrypted;
}

std::ranges::iota_view<std::size_t, std::size_t> StaleText::In(Document& document,
                                                               const FieldPath& at) const {
  if (mentions_.empty()) return {};
  const auto first_from = [&](std::size_t offset) -> std::size_t {
    return std::ranges::lower_bound(mentions_, offset, {}, &Mention::offset) - mentions_.begin();
  };
  const auto [start, end] = document.ExtentOf(at);
  return {first_from(start), first_from(std::max(start, end))};
}

void StaleText::Ignore(Document& document, const FieldPath& at) {
  for (const std::size_t i : In(document, at)) is_taken_[i] = true;
}

void StaleText::UpdateFileObstacle(const Object& object) {
  if (mentions_.empty()) return;
  // A file that the user named is a manifest if it holds an object, whatever its extension.
  if (file_obstacle_ == kNoManifest && !object.kind_name().empty()) file_obstacle_ = {};
  if (object.root().value["sops"]["mac"].IsString()) file_obstacle_ = kEncrypted;
}

void StaleText::TakeObject(const ScannedDocument& scanned, const Request& request,
                           const FieldPath& at, Judged* judged, bool is_applied_here) {
  const Object& object = request.object;
  const Json root = object.root().value;
  UpdateFileObstacle(object);
  const auto all = In(scanned.document, at);
  if (std::ranges::all_of(all, [&](std::size_t i) { return is_taken_[i]; })) return;
  const std::string_view obstacle = ObstacleIn(object, scanned.file, context_.old_ids.id());

  IdEvidence own;
  if (is_applied_here) own.AddLabels(object);
  std::vector<Found> found;
  const auto take = [&](std::size_t i, Trace trace) {
    is_taken_[i] = true;
    if (!obstacle.empty()) trace.obstacle = obstacle;
    if (trace.field.Pointer().starts_with("/spec/object-templates-raw") &&
        root["spec"]["object-templates-raw"].Text().contains("mustnothave")) {
      trace.obstacle = kMayBeUnwanted;
    }
    if (IsPatchOperation(root) && trace.field.Pointer().starts_with("/value"))
      trace.field = TargetOf(root);
    found.emplace_back(&mentions_[i], std::move(trace), own.labelled.contains(mentions_[i].id));
  };
  IdEvidence shown;
  for (const Trace& trace : FindTraces(root, context_.old_ids, shown)) {
    for (const std::size_t i : In(scanned.document, at / trace.field)) {
      if (is_taken_[i] || mentions_[i].id != trace.id) continue;
      take(i, trace);
      if (trace.is_key) break;
    }
  }
  for (const std::size_t i : all) {
    if (!is_taken_[i] && !mentions_[i].is_guess) take(i, {.id = mentions_[i].id});
  }
  if (!MayKeepOldId(request, context_.policy)) checked_.evidence.Merge(shown);
  if (judged) {
    Judge(request, std::move(found), *judged);
    return;
  }
  Judged holder = Judged::Of(object);
  holder.is_checked = !holder.kind.empty() && context_.role == Role::kManifest &&
                      object.kind() == Kind::kOther && at.Pointer().empty();
  if (IsPatchOperation(root)) holder.kind = "patch";
  JudgeAlone(request, std::move(found), std::move(holder));
}

void StaleText::TakeRest(bool is_parsed) {
  if (std::ranges::all_of(is_taken_, std::identity())) return;
  const bool is_template = !is_parsed && !source_.is_other;
  if (is_template && TemplateMayDeleteById(text_)) file_obstacle_ = kMayDelete;
  if (is_template && text_.contains("mustnothave")) file_obstacle_ = kMayBeUnwanted;
  const std::vector<Extent> specs = is_template ? ProviderSpecsIn(text_) : std::vector<Extent>();
  std::vector<Found> found;
  for (const auto& [mention, is_taken] : std::views::zip(mentions_, is_taken_)) {
    const auto spec = std::ranges::upper_bound(specs, mention.offset, {}, &Extent::end);
    const bool is_in_spec = spec != specs.end() && spec->start <= mention.offset;
    if (is_taken || (mention.is_guess && !is_in_spec)) continue;
    found.push_back({&mention, {.id = mention.id, .is_guess = mention.is_guess}});
  }
  const CheckOptions& options = context_.options;
  JudgeAlone({.object = Object(Json()), .user = options.user, .groups = options.groups},
             std::move(found), {.is_checked = false});
}

void StaleText::JudgeAlone(const Request& request, std::vector<Found> found, Judged holder) {
  holder.file = source_.Name();
  Judge(request, std::move(found), holder);
  if (!holder.entries.empty() || !holder.exempted.empty())
    checked_.report.judged.push_back(std::move(holder));
}

bool StaleText::NamesPath(const Found& found) const {
  const auto& [files, folders] = context_.path_names;
  if (files.empty() && folders.empty()) return false;
  const auto is_in_name = [&](std::size_t i) {
    return i < text_.size() && (std::isalnum(static_cast<unsigned char>(text_[i])) ||
                                std::string_view("-_.").contains(text_[i]));
  };
  std::size_t start = found.mention->offset;
  std::size_t end = start;
  while (is_in_name(start - 1)) --start;
  while (is_in_name(end)) ++end;
  const std::string_view name = text_.substr(start, end - start);
  const std::string_view after = text_.substr(end, 1);
  const auto file = files.lower_bound(name);
  if (file != files.end() && (after == "*" ? file->starts_with(name) : *file == name)) return true;
  // A folder may be named by the bare id, which labels and tags hold too.
  const std::string& field = found.trace.field.Pointer();
  if (!folders.contains(name) || field.contains("/providerSpec/")) return false;
  const auto is_path_key = [](std::string_view key) {
    return IsOneOf(key, {"path", "paths", "resources", "bases", "components", "manifests"});
  };
  if (after == "/" || std::ranges::any_of(Split(field, '/'), is_path_key)) return true;
  if (!text_.substr(0, start).ends_with('/')) return false;
  for (--start; is_in_name(start - 1);) --start;
  const std::string_view with_parent = text_.substr(start, end - start);
  return with_parent.starts_with('.') || folders.contains(with_parent);
}

std::string_view StaleText::ObstacleOf(const Found& found) const {
  if (!found.trace.obstacle.empty()) return found.trace.obstacle;
  if (!file_obstacle_.empty()) return file_obstacle_;
  if (context_.old_ids.id().empty()) return kNoCluster;
  if (context_.unclaimed.contains(found.trace.id) ||
      (!found.is_copied && context_.old_ids.IsAnothers(found.trace.id))) {
    return kUnclaimed;
  }
  if (!HasInstallerShape(found.trace.id)) return kOtherShape;
  return NamesPath(found) ? kPath : "";
}

void StaleText::Judge(const Request& request, std::vector<Found> found, Judged& judged) {
  const Policy& policy = context_.policy;
  const auto level = policy.config.rules.find("stale-id");
  if (level != policy.config.rules.end() && level->second == Level::kOff) return;
  const bool may_keep = MayKeepOldId(request, policy);
  const std::vector<Finding> reported(std::from_range,
                                      judged.entries | std::views::transform(&Entry::finding));
  std::ranges::sort(found, {}, [](const Found& each) { return each.mention->offset; });
  std::vector<Trace> traces;
  std::vector<Position> positions;
  for (Found& each : found) {
    const Mention& mention = *each.mention;
    Trace& trace = each.trace;
    trace.obstacle = ObstacleOf(each);
    if (trace.obstacle.empty() && !may_keep) {
      checked_.substitutions.emplace_back(
          mention.offset, std::string(text_.substr(mention.offset, mention.id.size())),
          mention.replacement);
    }
    const Position position = lines_.PositionOf(mention.offset);
    const bool repeats = !traces.empty() && positions.back().line == position.line &&
                         traces.back().field == trace.field && traces.back().id == trace.id;
    // What cluster-id's exemption covers has been counted.
    if (repeats || IsReported(trace, reported) || (may_keep && !judged.exempted.empty())) continue;
    traces.push_back(std::move(trace));
    positions.push_back(position);
  }
  Verdict verdict = JudgeTraces(request, traces, policy);
  for (const auto& [index, count] : verdict.exempted) judged.exempted[index] += count;
  for (auto [finding, position] : std::views::zip(verdict.findings, positions))
    judged.entries.emplace_back(std::move(finding), position, lines_.Shown(position.line));
}

}  // namespace clustermark
