#include "server/reviewer.h"

#include <malloc.h>

#include "base/text.h"
#include "http/connection.h"

namespace clustermark {
namespace {

using Clock = std::chrono::steady_clock;

// No registration may wait longer, so nobody would read a later answer.
constexpr std::chrono::seconds kLongestWebhookTimeout{30};
// Lets about a hundred small reviews be judged at once. More would take memory and gain no speed.
constexpr std::size_t kLeastParserShare = 64 << 10;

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
  const auto started = Clock::now();
  if (request.path != "/mutate" && request.path != "/validate") {
    return Refuse(404, "the paths are /mutate and /validate");
  }
  if (request.method != "POST") return Refuse(405, "a review is sent with POST");
  const auto body = ReadBody(request);
  if (!body) return Refuse(408, "the body did not arrive in time");
  const auto parser =
      parsers_.Take(std::max(body->size(), kLeastParserShare), started + kLongestWebhookTimeout);
  if (!parser) return Refuse(503, "too many large reviews are waiting");
  // What a burst of small reviews freed would otherwise stay resident beside this one.
  if (body->size() > kMaxReviewSize / 4) malloc_trim(0);
  const auto document = parser->Parse(*body);
  if (!document) return Refuse(400, "the body is " + document.error());
  const auto review = DecodeReview(*document);
  if (!review) return Refuse(400, "the body is no AdmissionReview: " + review.error());

  const Phase phase = request.path == "/mutate" ? Phase::kMutate : Phase::kValidate;
  const std::shared_ptr<const Policy> policy = CurrentPolicy();
  const Response response = Respond(phase, *review, *policy);
  HttpReply reply{200, EncodeResponse(*review, response), "application/json"};
  LogAnswer(phase, *review, response);
  if (recorder_) recorder_->Offer(phase, *body, policy, response);
  metrics_.CountReview(phase, *review, response, Clock::now() - started);
  return reply;
}

BufferPool<std::string>::Lease Reviewer::ReadBody(const HttpRequest& request) {
  const std::size_t size = request.body_size;
  const bool is_counted = size > kSmallReview;
  auto body = bodies_.Take(is_counted ? size : 0, Clock::now() + kRequestDeadline);
  if (!body) return nullptr;
  body->reserve(size + JsonDocument::kPadding);
  body->resize_and_overwrite(size, [&](char* data, std::size_t /*capacity*/) {
    const auto should_abort = [&] { return is_counted && bodies_.HasWaiters(); };
    return request.read_body({data, size}, should_abort) ? size : 0;
  });
  return body->size() == size ? std::move(body) : nullptr;
}

// The time is a part of the snapshot, to the second, so that a recording keeps it too.
std::shared_ptr<const Policy> Reviewer::CurrentPolicy() {
  const Time now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  if (auto policy = policy_.Get(); policy->now == now) return policy;
  policy_.Replace(&Policy::now, now);
  return policy_.Get();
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
