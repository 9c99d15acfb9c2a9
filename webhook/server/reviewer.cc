#include "server/reviewer.h"

#include "model/text.h"

namespace clustermark {
namespace {

// Five times an ordinary update.
constexpr std::size_t kLargestSmallReview = 64 << 10;

std::string RulesHit(const Response& response) {
  std::string rules;
  for (const char* const outcome : {"denied", "warned"}) {
    const auto found = response.audit_annotations.find(outcome);
    if (found == response.audit_annotations.end() || rules == found->second) continue;
    rules.append(rules.empty() ? "" : ",").append(found->second);
  }
  return rules;
}

}  // namespace

HttpReply Reviewer::Handle(const HttpRequest& request) {
  const auto started = std::chrono::steady_clock::now();
  if (request.path != "/mutate" && request.path != "/validate") {
    return Refuse(404, "the paths are /mutate and /validate");
  }
  if (request.method != "POST") return Refuse(405, "a review is sent with POST");
  const WorkspacePool::Lease workspace = ReadBody(request);
  if (!workspace) return Refuse(408, "the body did not arrive in time");
  const auto document = workspace->document.Parse(workspace->body);
  if (!document) return Refuse(400, "the body is " + document.error());
  const auto review = DecodeReview(*document);
  if (!review) return Refuse(400, "the body is no AdmissionReview: " + review.error());

  const Phase phase = request.path == "/mutate" ? Phase::kMutate : Phase::kValidate;
  const std::shared_ptr<const Policy> policy = policy_.Get();
  const Response response = Respond(phase, *review, *policy);
  HttpReply reply{200, EncodeResponse(*review, response), "application/json"};
  LogAnswer(phase, *review, response);
  if (recorder_) recorder_->Offer(phase, workspace->body, policy, response);
  metrics_.CountReview(phase, *review, response, std::chrono::steady_clock::now() - started);
  return reply;
}

WorkspacePool::Lease Reviewer::ReadBody(const HttpRequest& request) {
  const auto read_up_to = [&](std::size_t size, std::size_t have, std::string& body) {
    bool whole = false;
    body.reserve(size + JsonDocument::kPadding);
    body.resize_and_overwrite(size, [&](char* data, std::size_t /*capacity*/) {
      whole = request.read_body({data + have, size - have});
      return whole ? size : 0;
    });
    return whole;
  };
  // A client must get this far before it may hold one of the few large workspaces.
  WorkspacePool::Lease small = small_.Take();
  const std::size_t head = std::min(request.body_size, kLargestSmallReview);
  if (!read_up_to(head, 0, small->body)) return nullptr;
  if (head == request.body_size) return small;
  WorkspacePool::Lease large = large_.Take();
  large->body = small->body;
  small.reset();
  if (!read_up_to(request.body_size, head, large->body)) return nullptr;
  return large;
}

HttpReply Reviewer::Refuse(int status, std::string_view cause) {
  HttpReply reply{status, fmt::format("{}\n", cause)};
  NoteRefusal(reply);
  return reply;
}

void Reviewer::NoteRefusal(const HttpReply& reply) {
  metrics_.CountRefusal(reply.status);
  log_.Write(Log::Level::kError, "refused a request",
             {{"status", std::to_string(reply.status)}, {"error", Trim(reply.body)}});
}

void Reviewer::LogAnswer(Phase phase, const Review& review, const Response& response) const {
  const bool is_clean = response.Allowed() && response.warnings.empty();
  const Log::Level level = is_clean ? Log::Level::kDebug : Log::Level::kWarn;
  if (!log_.Shows(level)) return;
  std::string_view outcome = is_clean ? "admitted" : "warned";
  if (!response.Allowed()) outcome = "denied";
  std::string detail = response.warnings.empty() ? "" : response.warnings.front();
  for (const Finding& finding : response.findings) {
    if ((finding.severity == Severity::kDeny) == response.Allowed()) continue;
    detail = finding.Headline();
    break;
  }
  const std::optional<Request>& request = review.request;
  log_.Write(level, outcome,
             {{"uid", review.uid},
              {"phase", ToString(phase)},
              {"operation", review.operation},
              {"requester", request ? request->user : ""},
              {"object", request ? request->object.Describe() : ""},
              {"rule", RulesHit(response)},
              {"detail", detail}});
}

}  // namespace clustermark
