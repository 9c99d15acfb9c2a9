// Turns the paths on a command line into the files to read.
#pragma once

#include <optional>
#include <string>
#include <vector>
#include "base/result.h"

namespace clustermark {

struct Source {
  // `-` for standard input.
  std::string path;
  // Found by walking a folder, not named by the user.
  bool discovered = false;
  // Discovered, with a template's extension. kubectl would not read it.
  bool is_template = false;
  // Discovered, and neither a manifest nor a template: a script, say, or a README.
  bool is_other = false;
  // Discovered through a symbolic link.
  bool is_linked = false;
  // Why it cannot be read, if the walk has already shown that.
  std::string error;
  // Its bytes, if they are not to be read again.
  std::optional<std::string> kept;
  // The file that standard input stands for.
  std::string stdin_name = "<stdin>";

  const std::string& Name() const { return path == "-" ? stdin_name : path; }
  Result<std::string> ReadBytes() const;
  // As UTF-8.
  Result<std::string> Read() const;
  // Lets standard input or a pipe be read more than once.
  void KeepIfStream();
};

// Whether its extension is that of a manifest or of a template.
bool HasManifestName(std::string_view path);

// Folders give their .yaml, .yml and .json files and their templates, recursively and in order. A
// glob excludes a file or folder when it matches its name, its path, or any tail of its path.
std::vector<Source> ListSources(const std::vector<std::string>& paths,
                                const std::vector<std::string>& excludes,
                                bool with_other_files = false);

}  // namespace clustermark
