#include "scan/sources.h"
#include <sys/stat.h>
#include <algorithm>
#include <array>
#include <filesystem>
#include <set>
#include "base/text.h"
#include "system/files.h"
#include "yaml/encoding.h"

namespace clustermark {
namespace {

namespace fs = std::filesystem;

constexpr std::array kTemplateExtensions = {".gotmpl", ".j2", ".jinja", ".jinja2", ".tmpl", ".tpl"};

class Walk {
 public:
  explicit Walk(std::vector<std::string> excludes) : excludes_(std::move(excludes)) {
    for (std::string& glob : excludes_) {
      if (glob.starts_with("**/")) glob.erase(0, 3);
      if (glob.starts_with("./")) glob.erase(0, 2);
      if (glob.ends_with('/')) glob.pop_back();
    }
  }

  void AddNamed(const std::string& path) {
    std::error_code ignored;
    if (path != "-" && fs::is_directory(path, ignored)) {
      AddFolder(path);
    } else if (path == "-" || !IsExcluded(path)) {
      sources_.push_back({.path = path});
    }
  }

  std::vector<Source> Take() { return std::move(sources_); }

 private:
  bool IsExcluded(std::string_view path) const {
    while (std::ranges::none_of(excludes_,
                                [&](const std::string& glob) { return MatchesGlob(glob, path); })) {
      const std::size_t slash = path.find('/');
      if (slash == std::string_view::npos) return false;
      path.remove_prefix(slash + 1);
    }
    return true;
  }

  void AddFolder(const fs::path& folder) {
    std::error_code error;
    // Links are followed, but no folder is entered twice.
    struct stat status{};
    if (stat(folder.c_str(), &status) == 0 &&
        !entered_.emplace(status.st_dev, status.st_ino).second)
      return;
    std::vector<fs::directory_entry> entries;
    for (fs::directory_iterator next(folder, error); next != fs::directory_iterator();
         next.increment(error)) {
      entries.push_back(*next);
    }
    if (error) sources_.push_back({.path = folder, .error = error.message()});
    std::ranges::sort(entries, {},
                      [](const auto& entry) -> std::string_view { return entry.path().native(); });
    for (const fs::directory_entry& entry : entries) AddEntry(entry);
  }

  void AddEntry(const fs::directory_entry& entry) {
    std::string path = entry.path();
    if (path.starts_with("./")) path.erase(0, 2);
    if (entry.path().filename() == ".git" || IsExcluded(path)) return;
    std::error_code error;
    const std::string extension = Lowercase(entry.path().extension().native());
    if (entry.is_directory(error)) {
      AddFolder(path);
    } else if (error) {
      // A link that cannot be followed may have led to a folder of manifests.
      sources_.push_back({.path = path, .error = "cannot follow it: " + error.message()});
    } else if (extension == ".yaml" || extension == ".yml" || extension == ".json") {
      // Reading a pipe that nobody writes to would never end.
      sources_.push_back(
          {.path = path,
           .discovered = true,
           .error = entry.is_other(error) ? "it is no regular file; to read a pipe, name it" : ""});
    } else if (std::ranges::contains(kTemplateExtensions, extension) && !entry.is_other(error)) {
      sources_.push_back({.path = path, .discovered = true, .is_template = true});
    }
  }

  std::vector<std::string> excludes_;
  std::set<std::pair<dev_t, ino_t>> entered_;
  std::vector<Source> sources_;
};

}  // namespace

Result<std::string> Source::Read() const {
  if (!error.empty()) return std::unexpected(error);
  Result<std::string> text = kept ? *kept : ReadFile(path);
  if (auto decoded = text ? ToUtf8(*text) : std::nullopt) return std::move(*decoded);
  return text;
}

void Source::KeepIfStream() {
  if (!IsStream(path)) return;
  auto text = Read();
  if (text) {
    kept = std::move(*text);
  } else {
    error = text.error();
  }
}

std::vector<Source> ListSources(const std::vector<std::string>& paths,
                                const std::vector<std::string>& excludes) {
  Walk walk(excludes);
  for (const std::string& path : paths) walk.AddNamed(path);
  return walk.Take();
}

}  // namespace clustermark
