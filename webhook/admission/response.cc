#include "admission/response.h"
#include <algorithm>
#include <nlohmann/json.hpp>
#include "base/text.h"
#include "model/edit.h"
#include "model/names.h"
#include "policy/control_plane.h"
#include "policy/edits.h"

namespace clustermark {
namespace {

// Far more than a real object has. It keeps a hostile one from making a reply of megabytes.
constexpr std::size_t kMostFindingsShown = 50;
// Past this total the API server cuts every warning to 256 characters, losing the remedies.
constexpr std::size_t kWarningBudget = 4000;

Response RespondToMutation(const Request& request, const Policy& policy) {
  Response response;
  const std::vector<Edit> edits = Mutate(request, policy.cluster, policy.config);
  if (edits.empty()) return response;
  response.patch = BuildPatch(edits, request.object.root().value);
  if (request.old_object && std::ranges::contains(edits, EditKind::kFillLabel, &Edit::kind)) {
    response.warnings.push_back(
        fmt::format("restored the label {}={}: without it the Machine could not be deleted",
                    kClusterIdLabel, policy.cluster.id));
  }
  return response;
}

std::string Line(const Finding& finding) {
  return Printable(fmt::format("[{}] {}", finding.rule, finding.Message()));
}

std::string Denial(const Object& object, const std::vector<Finding>& findings) {
  std::string denial = Printable(object.Describe()) + ":";
  denial.reserve(512);
  std::size_t shown = 0;
  std::size_t left_out = 0;
  for (const Finding& finding : findings) {
    if (finding.severity != Severity::kDeny) continue;
    if (++shown > kMostFindingsShown) {
      left_out += finding.Count();
    } else {
      denial.append("\n  ").append(Line(finding));
    }
  }
  if (left_out > 0) denial += fmt::format("\n  and {} more", left_out);
  return denial;
}

// The MachineSet controller joins the denials of all its new Machines into one Event, which the API
// server refuses beyond 1,024 characters. Four of these fit, each with the API server's prefix.
std::string DenialForController(const std::vector<Finding>& findings, const Cluster& cluster) {
  constexpr std::size_t kLongest = 170;
  const Finding& finding = *std::ranges::max_element(findings, {}, [](const Finding& each) {
    return std::pair(each.severity, !each.wrong_id.empty());
  });
  const std::string head = fmt::format("[{}] ", finding.rule);
  const std::string tail =
      fmt::format("{} {}; run clustermark audit", finding.wrong_id.empty() ? ", on" : ", not",
                  Quote(cluster.id));
  const std::string cause = finding.wrong_id.empty() ? Printable(finding.Headline())
                                                     : "names cluster " + Quote(finding.wrong_id);
  return head + Shorten(cause, kLongest - head.size() - tail.size()) + tail;
}

std::vector<std::string> Warnings(const std::vector<Finding>& findings) {
  std::vector<std::string> warnings;
  std::size_t size = 0;
  std::size_t left_out = 0;
  for (const Finding& finding : findings) {
    if (finding.severity != Severity::kWarn) continue;
    std::string line = left_out == 0 ? Line(finding) : "";
    size += line.size();
    if (size > kWarningBudget) {
      left_out += finding.Count();
    } else {
      warnings.push_back(std::move(line));
    }
  }
  if (left_out > 0) warnings.push_back(fmt::format("and {}", Count(left_out, "more warning")));
  return warnings;
}

std::map<std::string, std::string> AuditAnnotations(const Verdict& verdict, const Config& config) {
  std::map<std::string, std::string> annotations;
  for (const Finding& finding : verdict.findings) {
    std::string& rules = annotations[finding.severity == Severity::kDeny ? "denied" : "warned"];
    // Findings come rule by rule.
    if (!rules.ends_with(finding.rule)) rules.append(rules.empty() ? "" : ",").append(finding.rule);
  }
  for (const std::size_t index : verdict.exempted | std::views::keys) {
    std::string& used = annotations["exempted"];
    used.append(used.empty() ? "" : "; ")
        .append(Printable(config.exemptions[index].Describe(index)));
  }
  return annotations;
}

Response RespondWithVerdict(Verdict verdict, const Request& request, const Policy& policy) {
  Response response;
  if (policy.cluster.id.empty() && request.object.kind() != Kind::kOther) {
    response.warnings.emplace_back(
        "clustermark knows no infrastructure name (--allow-untagged-cloud), so this object was "
        "neither checked nor marked");
    return response;
  }
  if (verdict.Denied()) {
    response.denial = IsPlatformController(request)
                          ? DenialForController(verdict.findings, policy.cluster)
                          : Denial(request.object, verdict.findings);
  }
  response.warnings = Warnings(verdict.findings);
  response.audit_annotations = AuditAnnotations(verdict, policy.config);
  response.findings = std::move(verdict.findings);
  for (const std::size_t count : verdict.exempted | std::views::values) response.exempted += count;
  return response;
}

}  // namespace

Response Respond(Phase phase, const Review& review, const Policy& policy) {
  if (!review.request) return {};
  const Request& request = *review.request;
  return phase == Phase::kMutate ? RespondToMutation(request, policy)
                                 : RespondWithVerdict(Validate(request, policy), request, policy);
}

Response RespondInFull(const Review& review, const Policy& policy) {
  if (!review.request) return {};
  Response response = RespondWithVerdict(Admit(*review.request, policy), *review.request, policy);
  if (!response.Allowed()) return response;
  Response mutation = RespondToMutation(*review.request, policy);
  response.patch = std::move(mutation.patch);
  response.warnings.insert_range(response.warnings.begin(), mutation.warnings);
  return response;
}

std::string EncodeResponse(const Review& review, const Response& response) {
  nlohmann::json envelope;
  envelope["apiVersion"] = review.api_version;
  envelope["kind"] = "AdmissionReview";
  nlohmann::json& body = envelope["response"];
  body["uid"] = review.uid;
  body["allowed"] = response.Allowed();
  if (!response.Allowed()) {
    // For the reason Invalid, kubectl would drop the message.
    nlohmann::json& status = body["status"];
    status["code"] = 403;
    status["reason"] = "Forbidden";
    status["message"] = response.denial;
  }
  if (!response.patch.empty()) {
    body["patchType"] = "JSONPatch";
    body["patch"] = EncodeBase64(response.patch.operations().dump());
  }
  if (!response.warnings.empty()) body["warnings"] = response.warnings;
  if (!response.audit_annotations.empty()) body["auditAnnotations"] = response.audit_annotations;
  // In ASCII, since replay prints it.
  return envelope.dump(-1, ' ', true);
}

}  // namespace clustermark
