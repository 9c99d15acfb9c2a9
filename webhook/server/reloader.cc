#include "server/reloader.h"
#include <algorithm>
#include <utility>
#include "system/files.h"

namespace clustermark {

Reloader::Contents Reloader::Read() const {
  std::vector<std::string> contents;
  for (const std::string& path : paths_) {
    auto text = path.empty() ? "" : ReadFile(path);
    if (!text) return Fail("{}: {}", path, text.error());
    contents.push_back(std::move(*text));
  }
  return contents;
}

Result<> Reloader::Load() {
  tried_ = seen_ = Read();
  return tried_.and_then(apply_);
}

std::optional<Result<>> Reloader::Poll() {
  if (std::ranges::any_of(paths_, IsStream)) return std::nullopt;
  const Contents now = Read();
  if (std::exchange(seen_, now) != now || now == tried_) return std::nullopt;
  tried_ = now;
  return tried_.and_then(apply_);
}

}  // namespace clustermark
