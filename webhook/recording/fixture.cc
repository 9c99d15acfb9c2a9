#include "recording/fixture.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "json/tree.h"
#include "platform/platform.h"

namespace clustermark {
namespace {

constexpr int kFormat = 1;

JsonTree ResponseTree(const Response& response) {
  JsonTree tree;
  tree["allowed"] = response.Allowed();
  tree["patch"] = response.patch.operations();
  tree["findings"] = JsonTree::array();
  for (const Finding& finding : response.findings) {
    tree["findings"].push_back({{"rule", finding.rule},
                                {"severity", ToString(finding.severity)},
                                {"field", finding.field.ToString()}});
  }
  if (!response.Allowed()) tree["message"] = response.denial;
  if (!response.warnings.empty()) tree["warnings"] = response.warnings;
  return tree;
}

std::vector<std::string> ComparedLines(Json response) {
  std::vector<std::string> lines = {response["allowed"].IsTrue() ? "allowed" : "denied"};
  for (const Json finding : response["findings"].Items()) {
    lines.push_back(fmt::format("{} [{}] {}", finding["severity"].Text(), finding["rule"].Text(),
                                finding["field"].Text()));
  }
  for (const Json operation : response["patch"].Items()) {
    lines.push_back(fmt::format("patch {} {} {}", operation["op"].Text(), operation["path"].Text(),
                                operation["value"].Dump()));
  }
  return lines;
}

void AddMissing(std::string_view sign, const std::vector<std::string>& lines,
                const std::vector<std::string>& from, std::vector<std::string>& differences) {
  std::multiset<std::string_view> unmatched(from.begin(), from.end());
  for (const std::string& line : lines) {
    if (!unmatched.extract(line)) differences.push_back(std::string(sign).append(line));
  }
}

// Release 0.1.0 recorded no time, but the API server stamps a write with its own.
std::optional<Time> RecordingTime(Json fixture) {
  if (const auto time = ParseTime(fixture["time"].Text())) return time;
  const Json metadata = fixture["review"]["request"]["object"]["metadata"];
  std::optional<Time> latest = ParseTime(metadata["creationTimestamp"].Text());
  for (const Json write : metadata["managedFields"].Items())
    latest = std::max(latest, ParseTime(write["time"].Text()));
  return latest;
}

Result<Cluster> DecodeCluster(Json facts) {
  Cluster cluster{.id = std::string(facts["id"].Text())};
  if (!facts["id"].IsString()) return Fail("cluster.id is {}", facts["id"].Describe());
  if (const auto valid = ValidateClusterId(cluster.id); !valid && !cluster.id.empty())
    return Propagate(valid);
  if (const std::string_view name = facts["platform"].Text(); !name.empty()) {
    const Platform* const platform = FindPlatform(name);
    if (!platform) return Fail("cluster.platform {} is unknown", Quote(name));
    cluster.platform = platform->name;
  }
  for (const auto& [noun, place] : facts["scope"].Members()) {
    cluster.scope.emplace(noun, place.Text());
  }
  return cluster;
}

}  // namespace

Result<Fixture> DecodeFixture(Json document, Time now) {
  if (document["format"].Integer() != kFormat) {
    return Fail("format is {}, but this release reads format {}", document["format"].Describe(),
                kFormat);
  }
  const std::string_view phase = document["phase"].Text();
  if (phase != ToString(Phase::kMutate) && phase != ToString(Phase::kValidate)) {
    return Fail("phase is {}, not mutate or validate", document["phase"].Describe());
  }
  const auto cluster = DecodeCluster(document["cluster"]);
  if (!cluster) return Propagate(cluster);
  const auto config = ParseConfig(document["config"]);
  if (!config) return Fail("config: {}", config.error().message);
  return Fixture{.phase = phase == ToString(Phase::kMutate) ? Phase::kMutate : Phase::kValidate,
                 .policy = {*cluster, *config, RecordingTime(document).value_or(now)},
                 .review = document["review"],
                 .expected = document["response"]};
}

std::string EncodeFixture(Phase phase, const Policy& policy, Json review,
                          const Response& response) {
  JsonTree tree;
  tree["kind"] = "AdmissionFixture";
  tree["format"] = kFormat;
  tree["phase"] = ToString(phase);
  tree["time"] = FormatTime(policy.now);
  tree["cluster"] = {{"id", policy.cluster.id},
                     {"platform", policy.cluster.platform},
                     {"scope", policy.cluster.scope}};
  tree["config"] = JsonTree::parse(policy.config.source);
  tree["response"] = ResponseTree(response);
  tree["review"] = ToTree(review);
  if (review["request"]["userInfo"].IsObject()) {
    tree["review"]["request"]["userInfo"].erase("extra");
  }
  return tree.dump(2) + "\n";
}

std::vector<std::string> Differences(Json expected, const Response& actual) {
  JsonDocument document;
  const auto before = ComparedLines(expected);
  const auto after = ComparedLines(document.Parse(ResponseTree(actual).dump()).value_or(Json()));
  std::vector<std::string> differences;
  AddMissing("- ", before, after, differences);
  AddMissing("+ ", after, before, differences);
  return differences;
}

}  // namespace clustermark
