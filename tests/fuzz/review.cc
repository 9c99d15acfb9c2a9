// Whatever the body: no crash, a reply that is JSON, and a patch that applies and settles.
#include "admission/review.h"

#include <nlohmann/json.hpp>

#include "admission/response.h"

namespace clustermark {
namespace {

void Exercise(const std::string& body) {
  const Policy policy{.cluster = {.id = "prod-x7k2p", .scope = {{"project", "prod-project"}}},
                      .config = {.teardown = {IngressControllerPreset()}}};
  JsonDocument document;
  const auto review = document.Parse(body).and_then(DecodeReview);
  if (!review) return;
  const Response mutation = Respond(Phase::kMutate, *review, policy);
  for (const Response& response : {mutation, Respond(Phase::kValidate, *review, policy)}) {
    if (!nlohmann::json::accept(EncodeResponse(*review, response))) std::abort();
  }
  auto tree = nlohmann::json::parse(body, nullptr, false);
  if (mutation.patch.empty() || tree.is_discarded()) return;
  tree["request"]["object"].patch_inplace(mutation.patch.operations());
  const Review again = document.Parse(tree.dump()).and_then(DecodeReview).value();
  if (!Respond(Phase::kMutate, again, policy).patch.empty()) std::abort();
}

}  // namespace
}  // namespace clustermark

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  clustermark::Exercise({data, size});
  return 0;
}
