#include "check/file_check.h"
#include <algorithm>
#include "base/text.h"
#include "check/label_repair.h"
#include "check/objects.h"
#include "check/record.h"
#include "check/stale_text.h"
#include "check/templating.h"
#include "check/wrappers.h"
#include "model/names.h"
#include "recording/fixture.h"
#include "scan/objects.h"

namespace clustermark {
namespace {

// Why an object is unchecked, after its name.
constexpr std::string_view kIsPatch = "is a patch; --kustomize checks what it renders to";
constexpr std::string_view kIsBase =
    "has a placeholder that an overlay may fill in; --kustomize checks what it renders to";
constexpr std::string_view kIsComputed =
    "has computed values; pipe what it renders to into `clustermark check -`";
constexpr std::string_view kHasNoCluster =
    "belongs to no cluster; keep its cluster's Infrastructure in or above its folder, give its "
    "path an id under `clusters` in the config, or if overlays use it, give --kustomize";

// How an object got to where it is.
struct Setting {
  bool is_wrapped = false;
  bool is_patch = false;
  bool has_parameters = false;
  // Of the text that it was parsed from, if that was a template.
  std::span<const std::uint32_t> structural_lines;
};

// A recording or a config names old ids on purpose.
bool IsOurOwn(Json root) {
  return IsFixture(root) || (root["kind"].IsMissing() && root["exemptions"].IsArray() &&
                             std::ranges::any_of(root["exemptions"].Items(), [](Json exemption) {
                               return exemption["rules"].IsArray();
                             }));
}

bool NamesJudgedKind(std::string_view text) {
  return std::ranges::any_of(JudgedKinds(), [&](const JudgedKind& kind) {
    return text.contains(kind.group) && text.contains(kind.name);
  });
}

bool HasStructuralLine(Document& document, const FieldPath& at, const Setting& setting) {
  if (setting.structural_lines.empty()) return false;
  const auto [start, end] = document.OwnSpanOf(at);
  const auto next = std::ranges::upper_bound(setting.structural_lines, start.line);
  return next != setting.structural_lines.end() && *next <= end.line;
}

class FileCheck {
 public:
  FileCheck(const Source& source, const std::string& text, const FileContext& context)
      : source_(source), text_(text), context_(context), stale_(source, text, context, checked_) {}

  CheckedFile Run() {
    const bool is_parsed =
        !source_.is_other && ScanText(source_, 0, text_, ManifestScan(), report_,
                                      std::bind_front(&FileCheck::VisitDocument, this));
    if (!is_parsed && !source_.is_other) LearnFromText(text_);
    stale_.TakeRest(is_parsed);
    std::vector<Substitution>& planned = checked_.substitutions;
    // A label's whole value may also be, or hold, an old id.
    std::ranges::sort(planned, {}, [](const Substitution& each) {
      return std::pair(each.offset, -std::ssize(each.before));
    });
    std::size_t end = 0;
    std::erase_if(planned, [&](const Substitution& each) {
      if (each.offset < end) return true;
      end = each.offset + each.before.size();
      return false;
    });
    return std::move(checked_);
  }

 private:
  bool Judges() const { return context_.role != Role::kRenderedElsewhere; }

  std::size_t Accounted() const {
    return report_.judged.size() + report_.unchecked.size() + report_.errors.size();
  }

  void VisitDocument(const ScannedDocument& scanned) {
    const std::size_t before = Accounted();
    NotePatchOperations(scanned);
    scanned.ForEachObject(
        context_.options.name_space, [&](const Object& object, const FieldPath& at) {
          const std::size_t so_far = IsPatchOperation(object.root().value) ? before : Accounted();
          Visit(scanned, object, at, {.is_patch = context_.role == Role::kPatch});
          if (Accounted() == so_far && Judges()) ++report_.skipped;
        });
  }

  // A JSON Patch that may change what we judge is unchecked.
  void NotePatchOperations(const ScannedDocument& scanned) const {
    const auto matters = [](Json item) {
      if (!IsPatchOperation(item)) return false;
      const std::string operation = item.Dump();
      return operation.contains("machine.openshift.io") || operation.contains("providerSpec");
    };
    if (Judges() && std::ranges::any_of(scanned.document.root().Items(), matters))
      scanned.AddUnchecked({}, fmt::format("this {}", kIsPatch));
  }

  Request RequestFor(const Object& object) const {
    return {.object = object, .user = context_.options.user, .groups = context_.options.groups};
  }

  void Visit(const ScannedDocument& scanned, const Object& object, const FieldPath& at,
             const Setting& setting) {
    if (object.kind() == Kind::kOther && IsOurOwn(object.root().value)) {
      stale_.Ignore(scanned.document, at);
      return;
    }
    const bool is_wrapper =
        ForEachWrapped(object, at, scanned.file, [&](const Field& field, Wrapped form) {
          VisitWrapped(scanned, object, field, form, setting);
        });
    // A wrapper's labels are those of its objects, which have spoken for themselves.
    if (!is_wrapper || IsKustomization(object, scanned.file)) Learn(object, setting);
    Judged* judged = nullptr;
    if (Judges() && object.kind() != Kind::kOther) {
      judged = Judge(scanned, object, at, setting);
    } else if (Judges() && !is_wrapper) {
      ReportUnjudged(scanned, object, at);
    }
    stale_.TakeObject(scanned, RequestFor(object), at, judged,
                      IsAppliedHere(object, setting) || setting.is_patch);
  }

  void VisitEach(const ScannedDocument& scanned, const Field& field, const Setting& setting) {
    ForEachObject(
        field.value, setting.is_wrapped ? "" : context_.options.name_space,
        [&](const Object& object, const FieldPath& at) {
          Visit(scanned, object, field.path / at, setting);
        },
        [&](const FieldPath& at, std::string fault) {
          scanned.AddError(field.path / at, std::move(fault));
        });
  }

  void VisitWrapped(const ScannedDocument& scanned, const Object& wrapper, const Field& field,
                    Wrapped form, Setting setting) {
    setting.is_wrapped = form != Wrapped::kPatchText;
    switch (form) {
      case Wrapped::kObjectWithParameters:
        LearnFromParameters(wrapper, field.value);
        setting.has_parameters = true;
        [[fallthrough]];
      case Wrapped::kObject:
        VisitEach(scanned, field, setting);
        return;
      case Wrapped::kUnwantedObject:
        stale_.Ignore(scanned.document, field.path);
        return;
      case Wrapped::kRawTemplates:
        VisitRawTemplates(scanned, wrapper, field, setting);
        return;
      case Wrapped::kPatchText:
        VisitPatchText(scanned, field);
        return;
      case Wrapped::kSyncPatch:
        LearnFromText(field.value["patch"].Text());
        if (Judges() && Object(field.value).kind() != Kind::kOther) {
          scanned.AddUnchecked(field.path,
                               "this patch is for an object in the cluster; check that "
                               "object with `clustermark audit`");
        }
    }
  }

  void VisitRawTemplates(const ScannedDocument& scanned, const Object& wrapper, const Field& raw,
                         Setting setting) {
    const std::string& id = context_.policy.cluster.id;
    TemplateMask mask(id.empty() ? kComputed : std::string_view(id));
    const std::string masked = mask.OfText(raw.value.Text());
    setting.structural_lines = mask.structural_lines;
    const std::size_t unchecked_before = report_.unchecked.size();
    bool is_list = false;
    const ReadResult read = scanned.document.ForEachEmbedded(raw.path, masked, [&](Document& list) {
      is_list = list.root().IsArray();
      ForEachObjectTemplate({list.root(), {}}, [&](const Field& field, Wrapped form) {
        VisitWrapped({0, scanned.file, list, report_}, wrapper, field, form, setting);
      });
    });
    if (!read || !is_list) LearnFromText(raw.value.Text());
    if ((!read || !is_list || (mask.adds_lines && report_.unchecked.size() == unchecked_before)) &&
        Judges() && NamesJudgedKind(raw.value.Text())) {
      scanned.AddUnchecked(raw.path, fmt::format("{} {}", wrapper.Describe(), kIsComputed));
    }
  }

  void VisitPatchText(const ScannedDocument& scanned, const Field& patch) {
    // kustomize itself reports one that does not parse.
    std::ignore = scanned.document.ForEachEmbedded(
        patch.path, std::string(patch.value.Text()), [&](Document& document) {
          const ScannedDocument embedded{0, scanned.file, document, report_};
          NotePatchOperations(embedded);
          // A string is the name of a file.
          if (!document.root().IsString())
            VisitEach(embedded, {document.root(), {}}, {.is_patch = true});
        });
  }

  void Learn(const Object& object, const Setting& setting) {
    if (checked_.suffixes.empty() || MayKeepOldId(RequestFor(object), context_.policy)) return;
    IdEvidence shown;
    shown.AddLabels(object);
    if (!setting.is_patch && !IsAppliedHere(object, setting)) DropOtherClusters(shown);
    checked_.evidence.Merge(shown);
  }

  // A hub's policies, SyncSets and Applications deliver objects to any cluster of the fleet.
  static bool IsAppliedHere(const Object& object, const Setting& setting) {
    return !setting.is_wrapped &&
           (object.kind() != Kind::kOther || object.group() == "machine.openshift.io");
  }

  void DropOtherClusters(IdEvidence& shown) const {
    std::erase_if(shown.labelled, std::bind_front(&OldIds::IsAnothers, &context_.old_ids));
  }

  void LearnFromText(std::string_view text) {
    if (checked_.suffixes.empty() || text.contains("mustnothave")) return;
    IdEvidence shown;
    shown.AddLabelsIn(text);
    DropOtherClusters(shown);
    checked_.evidence.Merge(shown);
  }

  // A parameter's default stands for the label that it fills in.
  void LearnFromParameters(const Object& wrapper, Json object) {
    if (checked_.suffixes.empty()) return;
    const std::string text = object.Dump();
    for (const Json parameter : wrapper.root().value["parameters"].Items()) {
      const std::string_view value = parameter["value"].Text();
      if (HasInstallerShape(value) && !context_.old_ids.IsAnothers(value) &&
          text.contains(
              fmt::format(R"({}":"${{{}}}")", kClusterIdLabel, parameter["name"].Text()))) {
        checked_.evidence.labelled.emplace(value);
      }
    }
  }

  // Null if it was not judged at all.
  Judged* Judge(const ScannedDocument& scanned, const Object& written, const FieldPath& at,
                const Setting& setting) {
    const Policy& policy = context_.policy;
    if (policy.cluster.id.empty()) {
      scanned.AddUnchecked(at, fmt::format("{} {}", written.Describe(),
                                           setting.is_patch ? kIsPatch : kHasNoCluster));
      return nullptr;
    }
    JsonDocument masked;
    std::string_view doubt = setting.is_patch ? kIsPatch : "";
    if (setting.is_wrapped) {
      const std::string text = TemplateMask(policy.cluster.id)
                                   .OfObject(written.root().value, setting.has_parameters)
                                   .dump();
      masked.Parse(text).value();
      if (text.contains(kComputed) || HasStructuralLine(scanned.document, at, setting))
        doubt = kIsComputed;
    }
    const Object object =
        setting.is_wrapped
            ? Object(masked.root(), {written.group(), written.kind_name(), written.name_space()})
            : written;
    if (doubt.empty() && !HasOnlyStringLabels(scanned, object, at)) return nullptr;

    Verdict verdict = Admit(RequestFor(object), policy, kFiles);
    std::erase_if(verdict.findings,
                  [&](const Finding& finding) { return IsInDoubt(finding, setting, doubt); });
    if (!doubt.empty()) scanned.AddUnchecked(at, fmt::format("{} {}", object.Describe(), doubt));
    if (!doubt.empty() && verdict.findings.empty() && verdict.exempted.empty()) return nullptr;
    Judged& judged = RecordVerdict(scanned, object, at, std::move(verdict));
    judged.is_checked = doubt.empty();
    if (judged.is_checked && context_.options.records)
      checked_.fixtures.append_range(FixturesOfCreate(RequestFor(object), policy));
    const auto is_other_slip = [&](const Entry& entry) {
      const std::string& wrong = entry.finding.wrong_id;
      return entry.finding.rule == "cluster-id" && !HasInstallerShape(wrong) &&
             !context_.old_ids.known().contains(wrong);
    };
    if (std::ranges::any_of(judged.entries, is_other_slip))
      NoteWrongId(scanned, object, at, policy.cluster, judged);
    PlanLabelRepairs(scanned.document, at, text_, context_.old_ids, setting.is_wrapped, judged,
                     checked_.substitutions);
    return &judged;
  }

  // Whether a finding may not hold once the object is rendered. If so, `doubt` may gain a reason.
  bool IsInDoubt(const Finding& finding, const Setting& setting, std::string_view& doubt) const {
    const std::string& value = finding.value;
    const bool is_label = finding.rule == "cluster-id";
    if (value.contains(kLookedUp) && !is_label) return true;
    if (value.contains(kLookedUp) || value.contains(kComputed) || value.contains("{{")) {
      if (doubt.empty()) doubt = kIsComputed;
      return true;
    }
    if (context_.role == Role::kBase && IsPlaceholder(finding.wrong_id)) {
      if (doubt.empty()) doubt = kIsBase;
      return true;
    }
    // A policy's branches may each be for another platform.
    if (finding.rule == "wrong-platform") return !setting.structural_lines.empty();
    // What a part lacks, the whole may have.
    return IsOneOf(doubt, {kIsPatch, kIsComputed}) && IsOneOf(value, {"", "null", R"("")"});
  }

  const Source& source_;
  const std::string& text_;
  const FileContext& context_;
  CheckedFile checked_;
  Report& report_ = checked_.report;
  StaleText stale_;
};

}  // namespace

CheckedFile CheckFile(const Source& source, const std::string& text, const FileContext& context) {
  return FileCheck(source, text, context).Run();
}

}  // namespace clustermark
