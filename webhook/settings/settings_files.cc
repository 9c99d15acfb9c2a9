#include "settings/settings_files.h"

#include "platform/infrastructure.h"
#include "system/files.h"
#include "yaml/document.h"

namespace clustermark {

Result<Config> ParseConfigText(const std::string& text, std::string_view file) {
  Result<Config> config;
  bool seen = false;
  const ReadResult read = ForEachDocument(text, [&](Document& document) {
    if (std::exchange(seen, true)) {
      config = Fail("{}: the config is one document, and this is another",
                    Place(file, document.Locate({})));
    } else if (auto parsed = ParseConfig(document.root())) {
      config = std::move(*parsed);
    } else {
      config = Fail("{}: {}", Place(file, document.Locate(parsed.error().field)),
                    parsed.error().message);
    }
  });
  if (!read) return std::unexpected(read.error().In(file));
  return config;
}

bool IsBlankConfig(const std::string& text) {
  bool is_blank = true;
  return ForEachDocument(text, [&](const Document&) { is_blank = false; }) && is_blank;
}

Result<Config> ReadConfigFile(const std::string& path) {
  if (path.empty()) return Config();
  const auto text = ReadFile(path);
  if (!text) return Fail("--config {}: {}", path, text.error());
  return ParseConfigText(*text, path);
}

Result<Cluster> ReadClusterFile(const std::string& path) {
  const auto text = ReadFile(path);
  if (!text) {
    return Fail("--infrastructure {}: {}. It takes a file; --infrastructure-name takes an id", path,
                text.error());
  }
  Result<Cluster> cluster = Fail("it is empty");
  const ReadResult read = ForEachDocument(*text, [&](const Document& document) {
    if (!cluster) cluster = ReadCluster(document.root());
  });
  if (!read) return std::unexpected(read.error().In(path));
  if (!cluster) return Fail("--infrastructure {}: {}", path, cluster.error());
  if (IsMaskedId(cluster->id)) {
    return Fail(
        "--infrastructure {}: its id is masked, as in an Insights archive; give the real one with "
        "--infrastructure-name",
        path);
  }
  return cluster;
}

}  // namespace clustermark
