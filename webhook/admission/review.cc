#include "admission/review.h"

#include <array>

namespace clustermark {
namespace {

// The API server sends a UUID. The bound keeps a huge one out of replies and logs.
constexpr std::size_t kLongestUid = 128;

Result<> ExpectTypes(Json request) {
  using enum Json::Type;
  struct Expectation {
    std::string_view key;
    Json::Type type;
    std::string_view noun;
  };
  constexpr auto kExpectations = std::to_array<Expectation>({
      {"kind", kObject, "a map"},
      {"userInfo", kObject, "a map"},
      {"namespace", kString, "a string"},
      {"subResource", kString, "a string"},
      {"dryRun", kBool, "a boolean"},
  });
  for (const auto& [key, type, noun] : kExpectations) {
    const Json value = request[key];
    if (!value.IsUnset() && value.type() != type) {
      return Fail("request.{} is {}, not {}", key, value.Describe(), noun);
    }
  }
  return {};
}

Result<Object> DecodeObject(Json request, std::string_view key) {
  const Json object = request[key];
  if (!object.IsObject()) return Fail("request.{} is {}, not an object", key, object.Describe());
  const Json kind = request["kind"];
  return Object(object, {.group = kind["group"].Text(),
                         .kind = kind["kind"].Text(),
                         .name_space = request["namespace"].Text()});
}

Result<Request> DecodeWrite(Json request, bool is_update) {
  const auto object = DecodeObject(request, "object");
  if (!object) return Propagate(object);
  const Json user = request["userInfo"];
  Request write{.object = *object,
                .user = user["username"].Text(),
                .groups = user["groups"],
                .dry_run = request["dryRun"].IsTrue()};
  if (is_update) {
    const auto old_object = DecodeObject(request, "oldObject");
    if (!old_object) return Propagate(old_object);
    write.old_object = *old_object;
  }
  return write;
}

}  // namespace

Result<Review> DecodeReview(Json document) {
  if (document["kind"].Text() != "AdmissionReview") {
    return Fail("kind is {}, not \"AdmissionReview\"", document["kind"].Describe());
  }
  const Json request = document["request"];
  Review review{.api_version = document["apiVersion"].Text(),
                .uid = request["uid"].Text(),
                .operation = request["operation"].Text()};
  if (review.api_version != "admission.k8s.io/v1" &&
      review.api_version != "admission.k8s.io/v1beta1") {
    return Fail("apiVersion is {}, not \"admission.k8s.io/v1\"", document["apiVersion"].Describe());
  }
  if (!request.IsObject()) return Fail("request is {}, not a map", request.Describe());
  if (review.uid.empty() || review.uid.size() > kLongestUid) {
    return Fail("request.uid is {}, not a uid", request["uid"].Describe());
  }
  if (const auto typed = ExpectTypes(request); !typed) return Propagate(typed);

  const bool is_update = review.operation == "UPDATE";
  if (review.operation == "DELETE" || review.operation == "CONNECT") return review;
  if (review.operation != "CREATE" && !is_update) {
    return Fail("request.operation is {}, not CREATE, UPDATE, DELETE or CONNECT",
                request["operation"].Describe());
  }
  if (!request["subResource"].Text().empty()) return review;
  const auto write = DecodeWrite(request, is_update);
  if (!write) return Propagate(write);
  review.request = *write;
  return review;
}

}  // namespace clustermark
