// Notices that a group of files has changed, by their contents: a Secret or ConfigMap volume is
// swapped through a symlink, which no timestamp or inotify watch on the files would show.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"

namespace clustermark {

class Reloader {
 public:
  // `apply` gets the contents in the order of the paths; an empty path gives empty text. It must
  // change nothing when it fails.
  using Apply = std::function<Result<>(const std::vector<std::string>&)>;

  Reloader(std::vector<std::string> paths, Apply apply)
      : paths_(std::move(paths)), apply_(std::move(apply)) {}

  Result<> Load();
  // Applies new contents once two polls in a row have seen them, so that a file caught halfway
  // through a write is not taken for a shorter one. Nothing when there is nothing new to try.
  std::optional<Result<>> Poll();

 private:
  using Contents = Result<std::vector<std::string>>;

  Contents Read() const;

  std::vector<std::string> paths_;
  Apply apply_;
  Contents tried_;
  Contents seen_;
};

}  // namespace clustermark
