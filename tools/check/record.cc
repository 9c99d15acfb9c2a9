#include "check/record.h"
#include <algorithm>
#include <cctype>
#include "base/text.h"
#include "json/tree.h"
#include "recording/fixture.h"
#include "system/files.h"

namespace clustermark {
namespace {

JsonTree ReviewOfCreate(const Request& request) {
  const Object& object = request.object;
  // The item of a typed list has no apiVersion.
  const std::string_view api_version = object.root().value["apiVersion"].Text();
  const std::string_view version = LastSegment(api_version);
  JsonTree write = {{"uid", "00000000-0000-0000-0000-000000000000"}, {"operation", "CREATE"}};
  write["kind"] = {{"group", object.group()}, {"version", version}, {"kind", object.kind_name()}};
  write["namespace"] = object.name_space();
  write["userInfo"] = {{"username", request.user}, {"groups", request.groups.Strings()}};
  write["object"] = ToTree(object.root().value);
  return {{"apiVersion", "admission.k8s.io/v1"}, {"kind", "AdmissionReview"}, {"request", write}};
}

}  // namespace

std::vector<NamedFixture> FixturesOfCreate(const Request& request, const Policy& policy) {
  std::string name = Lowercase(fmt::format("{}-{}-{:.120}", policy.cluster.id,
                                           request.object.kind_name(), request.object.Name()));
  std::ranges::replace_if(name, [](unsigned char c) { return !std::isalnum(c); }, '-');
  JsonTree review = ReviewOfCreate(request);
  std::vector<NamedFixture> fixtures;
  for (const Phase phase : {Phase::kMutate, Phase::kValidate}) {
    JsonDocument document;
    const Result<Review> decoded = document.Parse(review.dump()).and_then(DecodeReview);
    // An object at the limit of nesting is past it in a review.
    if (!decoded) return {};
    const Response response = Respond(phase, *decoded, policy);
    fixtures.emplace_back(fmt::format("{}-{}", name, ToString(phase)),
                          EncodeFixture(phase, policy, document.root(), response));
    review["request"]["object"].patch_inplace(response.patch.operations());
  }
  return fixtures;
}

Result<std::size_t> WriteFixtures(std::span<const CheckedFile> files, const std::string& folder) {
  if (const auto ready = EnsureFolder(folder); !ready)
    return Fail("--record {}: {}", folder, ready.error());
  std::map<std::string, int> uses;
  std::size_t written = 0;
  for (const auto& [name, text] :
       files | std::views::transform(&CheckedFile::fixtures) | std::views::join) {
    const int use = ++uses[name];
    const std::string path =
        fmt::format("{}/{}{}.json", folder, name, use == 1 ? "" : fmt::format("-{}", use));
    if (const auto saved = WriteFile(path, text, kPrivateFile); !saved)
      return Fail("{}: {}", path, saved.error());
    ++written;
  }
  return written;
}

}  // namespace clustermark
