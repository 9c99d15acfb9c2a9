#include "orphans/live_ids.h"
#include "base/text.h"
#include "platform/infrastructure.h"
#include "scan/sources.h"
#include "yaml/document.h"

namespace clustermark {
namespace {

using Ids = std::set<std::string, std::less<>>;

// Ids between spaces, commas or line ends, with comments. Nothing if the text is anything else.
std::optional<Ids> AsPlainList(std::string_view text) {
  // kubectl says this where a list is empty.
  if (text.starts_with("No resources found")) return Ids();
  Ids ids;
  for (const std::string_view line : Split(text, '\n')) {
    std::string words(line.substr(0, line.find('#')));
    std::ranges::replace_if(words, [](char c) { return c == ',' || c == '\t' || c == '\r'; }, ' ');
    for (const std::string_view word : Split(words, ' ')) {
      if (!word.empty() && !ValidateClusterId(word)) return std::nullopt;
      // `jq -r` prints `null` for a path that is wrong.
      if (!word.empty() && word != "null") ids.emplace(word);
    }
  }
  return ids;
}

Result<> AddIds(Json value, Ids& ids) {
  if (const Json list = value["items"].IsArray() ? value["items"] : value; list.IsArray()) {
    for (const Json item : list.Items()) {
      if (const auto added = AddIds(item, ids); !added) return added;
    }
    return {};
  }
  const std::string_view kind = value["kind"].Text();
  std::string id(value.Text());
  if (kind == "ClusterDeployment" || kind == "HostedCluster") {
    const Json spec = value["spec"];
    id = (kind == "HostedCluster" ? spec : spec["clusterMetadata"])["infraID"].Text();
    // It has no id, and nothing in the cloud, until its install starts.
    if (id.empty()) return {};
  } else if (!value.IsString()) {
    const auto cluster = ReadCluster(value);
    if (!cluster)
      return Fail("expected ids, Infrastructures, ClusterDeployments or HostedClusters");
    id = cluster->id;
  }
  // The text is not quoted, since it may be a whole metadata.json with its password.
  if (!ValidateClusterId(id)) return Fail("it holds text that is no cluster's id");
  ids.insert(id);
  return {};
}

Result<Ids> Parse(const std::string& text) {
  if (auto ids = AsPlainList(text)) return *ids;
  Ids ids;
  Result<> added;
  const ReadResult read = ForEachDocument(text, [&](const Document& document) {
    if (added) added = AddIds(document.root(), ids);
  });
  if (!read) return Fail("line {}: {}", read.error().position.line, read.error().message);
  return added.transform([&] { return ids; });
}

}  // namespace

Result<Ids> ReadLiveIds(const std::string& path) {
  const Result<Ids> ids = Source{path}.Read().and_then(Parse);
  if (!ids) return Fail("--live-from {}: {}", path, ids.error());
  if (ids->empty()) return Fail("--live-from {}: it holds no id, as after a failed command", path);
  if (std::ranges::any_of(*ids, IsMaskedId))
    return Fail("--live-from {}: an id in it is masked, as in an Insights archive", path);
  return ids;
}

}  // namespace clustermark
