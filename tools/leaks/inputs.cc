// In `leaks --inventory FILE... PATH...` only their content tells the listings from the dump.
#include <algorithm>
#include <fstream>
#include "base/text.h"
#include "leaks/collect.h"
#include "leaks/inventory.h"
#include "yaml/encoding.h"

namespace clustermark {
namespace {

enum class InputKind { kUnclear, kListing, kDump };

InputKind Sniff(Source& source) {
  constexpr std::size_t kHead = 4096;
  source.KeepIfStream();
  std::string head = source.kept ? source.kept->substr(0, kHead) : std::string(kHead, '\0');
  if (!source.kept) std::ifstream(source.path).read(head.data(), kHead);
  head = ToUtf8(head).value_or(head);
  // As a key of the file itself: an instance's start-up script may hold a manifest as text.
  if (("\n" + head).contains("\napiVersion:") || head.contains(R"("apiVersion":)"))
    return InputKind::kDump;
  const bool is_listing =
      head.contains(R"("infraID")") || head.contains(kCollectFailure) ||
      head.contains(kCollectRecord) || Trim(head) == "[]" ||
      std::ranges::any_of(Clouds(), [&](const Cloud* cloud) { return cloud->Recognizes(head); });
  return is_listing ? InputKind::kListing : InputKind::kUnclear;
}

}  // namespace

Inputs ClassifyInputs(const std::vector<std::string>& inventory,
                      const std::vector<std::string>& paths,
                      const std::vector<std::string>& excludes) {
  Inputs sorted;
  const auto sort = [&](const std::string& path, bool given_as_dump) {
    std::vector<Source> sources = ListSources({path}, excludes);
    std::erase_if(sources, [](const Source& source) { return source.is_template; });
    std::vector<InputKind> looks(sources.size());
    std::ranges::transform(sources, looks.begin(), Sniff);
    // A must-gather folder also holds files that are neither.
    const bool is_dump = given_as_dump || std::ranges::contains(looks, InputKind::kDump);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      (is_dump && looks[i] != InputKind::kListing ? sorted.dump : sorted.listings)
          .push_back(std::move(sources[i]));
    }
  };
  for (const std::string& path : inventory) sort(path, false);
  for (const std::string& path : paths) sort(path, true);
  return sorted;
}

}  // namespace clustermark
