#include "policy/config.h"
#include <fmt/ranges.h>
#include <array>
#include <format>
#include <ranges>
#include "base/text.h"
#include "json/writer.h"
#include "policy/rule.h"
#include "policy/rules.h"

namespace clustermark {
namespace {

using Names = SettingsReader::Names;

constexpr auto kEditNames = std::to_array<std::pair<std::string_view, EditKind>>({
    {"fill-label", EditKind::kFillLabel},
    {"metadata-mark", EditKind::kMetadataMark},
    {"provider-mark", EditKind::kProviderMark},
    {"owner-finalizer", EditKind::kOwnerFinalizer},
    {"machine-finalizer", EditKind::kControllerFinalizer},
});

// The rest of the chart's values, so that its values file can serve as the config.
Names ChartKeys() {
  return {"global",         "image",       "imagePullSecrets",  "plurals",   "certificates",
          "auditInterval",  "record",      "affinity",          "extraArgs", "replicas",
          "nodeSelector",   "tolerations", "priorityClassName", "resources", "monitoring",
          "createNamespace"};
}

// As JSON, with only those keys.
std::string Excerpt(Json document, const Names& keys) {
  JsonWriter out(false);
  out.BeginObject();
  for (const auto& [key, value] : document.Members()) {
    if (std::ranges::contains(keys, key)) out.Key(key).Value(value);
  }
  out.End();
  return out.Take();
}

Names RuleIds() { return Rules() | std::views::transform(&Rule::id) | std::ranges::to<Names>(); }

void ReadRules(const Field& rules, SettingsReader& reader, Config& config) {
  reader.ExpectMap(rules, RuleIds());
  for (const std::string_view id : RuleIds()) {
    if (const auto level = reader.Choice(rules[id], {"off", "warn", "deny"})) {
      config.rules.emplace(id, static_cast<Level>(*level));
    }
  }
}

void ReadEdits(const Field& edits, SettingsReader& reader, Config& config) {
  reader.ExpectMap(edits, kEditNames | std::views::keys | std::ranges::to<Names>());
  for (const auto& [name, kind] : kEditNames) {
    const auto choice = reader.Choice(edits[name], {"off", "on"});
    if (choice == 0U) config.disabled_edits.insert(kind);
    if (choice == 1U) config.disabled_edits.erase(kind);
  }
}

Exemption ReadExemption(const Field& entry, SettingsReader& reader) {
  reader.ExpectMap(entry, {"rules", "names", "namespaces", "users", "groups", "reason", "expires"});
  Exemption exemption{
      .rules = reader.Strings(entry["rules"]),
      .names = reader.Strings(entry["names"]),
      .namespaces = reader.Strings(entry["namespaces"]),
      .users = reader.Strings(entry["users"]),
      .groups = reader.Strings(entry["groups"]),
      .reason = reader.Text(entry["reason"]),
  };
  if (const Field expires = entry["expires"]; !expires.value.IsMissing()) {
    exemption.expires = ParseDate(expires.value.Text());
    if (!exemption.expires) {
      reader.Reject(expires.path,
                    fmt::format("is {}, not a date such as 2027-01-31", expires.value.Describe()));
    }
  }
  for (const Field& rule : entry["rules"].Items()) reader.Choice(rule, RuleIds());
  if (exemption.rules.empty()) reader.Reject(entry.path, "needs rules: the ones to exempt from");
  if (exemption.names.empty() && exemption.namespaces.empty() && exemption.users.empty() &&
      exemption.groups.empty()) {
    reader.Reject(entry.path,
                  "would exempt everything; give names, namespaces, users or groups, or turn the "
                  "rule off under rules");
  }
  return exemption;
}

ClusterPaths ReadClusterPaths(const Field& entry, SettingsReader& reader) {
  reader.ExpectMap(entry, {"paths", "id", "platform"});
  ClusterPaths read{reader.Strings(entry["paths"]), {.id = reader.Text(entry["id"])}};
  if (read.paths.empty()) reader.Reject(entry.path, "needs paths: the cluster's files or folders");
  if (const auto valid = ValidateClusterId(read.cluster.id); !valid)
    reader.Reject(entry.path / "id", "is no id: " + valid.error());
  const Names platforms(std::from_range, Platforms() | std::views::transform(&Platform::name));
  if (const auto choice = reader.Choice(entry["platform"], platforms))
    read.cluster.platform = platforms[*choice];
  return read;
}

}  // namespace

std::string Exemption::Describe(std::size_t index) const {
  return fmt::format("exemptions[{}] ({}){}{}", index, fmt::join(rules, ","),
                     reason.empty() ? "" : ": ", reason);
}

std::optional<std::chrono::days> Exemption::DaysLeft(Time now) const {
  return expires.transform(
      [&](Date last) { return last - std::chrono::floor<std::chrono::days>(now); });
}

std::string Exemption::DescribeExpiry(std::size_t index, Time now) const {
  const auto left = DaysLeft(now);
  if (!left || !expires) return "";
  const std::string name = fmt::format("exemptions[{}] ({})", index, fmt::join(rules, ","));
  const std::string date = std::format("{:%F}", *expires);
  if (left->count() < 0) return fmt::format("{} expired after {}, and covers nothing", name, date);
  return fmt::format("{} expires {}, after {}", name,
                     left->count() == 0 ? "today" : "in " + Count(left->count(), "day"), date);
}

std::expected<Config, SettingError> ParseConfig(Json document) {
  const Field root{document, {}};
  SettingsReader reader;
  Config config;
  Names keys = {"mode", "rules", "edits", "exemptions", "teardown", "clusters"};
  reader.ExpectMap(root, keys, ChartKeys());
  config.enforce = reader.Choice(root["mode"], {"warn", "enforce"}) != 0U;
  ReadRules(root["rules"], reader, config);
  ReadEdits(root["edits"], reader, config);
  for (const Field& entry : reader.List(root["exemptions"])) {
    config.exemptions.push_back(ReadExemption(entry, reader));
  }
  config.teardown = ReadTeardown(root["teardown"], reader);
  for (const Field& entry : reader.List(root["clusters"])) {
    config.clusters.push_back(ReadClusterPaths(entry, reader));
  }
  if (const auto& error = reader.error()) return std::unexpected(*error);
  // No verdict depends on them, and a fleet's would swell every fixture.
  std::erase(keys, "clusters");
  config.source = Excerpt(document, keys);
  return config;
}

}  // namespace clustermark
