#include "scan/sources.h"
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <algorithm>
#include <array>
#include <deque>
#include <filesystem>
#include <set>
#include "base/owned.h"
#include "base/text.h"
#include "json/json.h"
#include "system/files.h"
#include "system/threads.h"
#include "yaml/encoding.h"

namespace clustermark {
namespace {

constexpr std::array kManifestExtensions = {".json", ".yaml", ".yml"};
constexpr std::array kTemplateExtensions = {".gotmpl", ".j2", ".jinja", ".jinja2", ".tmpl", ".tpl"};

std::string ExtensionOf(std::string_view path) {
  const std::string_view name = LastSegment(path);
  const std::size_t dot = name.rfind('.');
  return dot == 0 || dot == std::string::npos ? "" : Lowercase(name.substr(dot));
}

struct Folder {
  struct Entry {
    Source source;
    bool is_folder = false;
    // Set for a folder that is no link.
    Folder* listed = nullptr;
  };

  std::string path;
  bool is_linked = false;
  std::pair<dev_t, ino_t> identity;
  std::string error;
  std::vector<Entry> entries;
};

class Walk {
 public:
  Walk(std::vector<std::string> excludes, bool lists_other_files)
      : excludes_(std::move(excludes)), lists_other_files_(lists_other_files) {
    for (std::string& glob : excludes_) {
      if (glob.starts_with("**/")) glob.erase(0, 3);
      if (glob.starts_with("./")) glob.erase(0, 2);
      if (glob.ends_with('/')) glob.pop_back();
    }
  }

  void AddNamed(const std::string& path) {
    if (path != "-" && IsNamedAndExcluded(path)) return;
    std::error_code ignored;
    if (path != "-" && std::filesystem::is_directory(path, ignored)) {
      AddTree(path, false);
    } else {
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

  // What a shell's `*/*` names is excluded as it is under `.`, also by a folder that it is in.
  bool IsNamedAndExcluded(std::filesystem::path path) const {
    for (path = path.lexically_normal(); path.has_relative_path(); path = path.parent_path()) {
      if (IsOneOf(path.filename().native(), {"", ".", ".."})) continue;
      if (IsExcluded(path.native())) return true;
      if (path.is_absolute()) break;
    }
    return false;
  }

  // Lists one level of folders at a time, on several threads. No folder is entered twice, and links
  // come last, so that a folder is known by its own name.
  void AddTree(const std::string& root, bool is_linked) {
    std::deque<Folder> folders = {{root, is_linked}};
    for (std::size_t first = 0; first < folders.size();) {
      const std::size_t end = folders.size();
      ParallelFor(end - first, [&](std::size_t i) { List(folders[first + i]); });
      for (; first < end; ++first) {
        Folder& folder = folders[first];
        if (folder.error.empty() && !entered_.insert(folder.identity).second) folder.entries = {};
        for (Folder::Entry& entry : folder.entries) {
          if (entry.is_folder && !entry.source.is_linked)
            entry.listed = &folders.emplace_back(entry.source.path, is_linked);
        }
      }
    }
    AddListed(folders.front());
  }

  void AddListed(Folder& folder) {
    if (!folder.error.empty()) sources_.push_back({.path = folder.path, .error = folder.error});
    for (Folder::Entry& entry : folder.entries) {
      if (entry.listed) {
        AddListed(*entry.listed);
      } else if (entry.is_folder) {
        AddTree(entry.source.path, true);
      } else {
        entry.source.is_linked = entry.source.is_linked || folder.is_linked;
        sources_.push_back(std::move(entry.source));
      }
    }
  }

  void List(Folder& folder) const {
    const Owned<DIR, closedir> stream(opendir(folder.path.c_str()));
    struct stat status{};
    if (const int descriptor = stream ? dirfd(stream.get()) : -1;
        descriptor < 0 || fstat(descriptor, &status) != 0) {
      folder.error = LastError();
      return;
    }
    folder.identity = {status.st_dev, status.st_ino};
    std::string prefix = folder.path.ends_with('/') ? folder.path : folder.path + "/";
    if (prefix.starts_with("./")) prefix.erase(0, 2);
    // NOLINTNEXTLINE(concurrency-mt-unsafe): each thread has a stream of its own.
    for (const dirent* next = nullptr; errno = 0, (next = readdir(stream.get()));) {
      if (IsOneOf(next->d_name, {".", "..", ".git"}) || IsExcluded(prefix + next->d_name)) continue;
      if (auto entry = Classify(prefix, *next)) folder.entries.push_back(std::move(*entry));
    }
    if (errno != 0) folder.error = LastError();
    std::ranges::sort(folder.entries, {},
                      [](const auto& entry) -> std::string_view { return entry.source.path; });
  }

  std::optional<Folder::Entry> Classify(const std::string& prefix, const dirent& found) const {
    const std::string_view name = found.d_name;
    // A bare `-` would be standard input.
    Source source{.path = (name == "-" && prefix.empty() ? "./" : prefix) + found.d_name};
    struct stat status{.st_mode = static_cast<mode_t>(DTTOIF(found.d_type))};
    if (found.d_type == DT_UNKNOWN) lstat(source.path.c_str(), &status);
    source.is_linked = S_ISLNK(status.st_mode);
    if (source.is_linked && stat(source.path.c_str(), &status) != 0) {
      // A link that cannot be followed may have led to a folder of manifests.
      source.error = "cannot follow it: " + LastError();
      return Folder::Entry{std::move(source)};
    }
    if (S_ISDIR(status.st_mode)) return Folder::Entry{std::move(source), true};

    const std::string extension = ExtensionOf(name);
    source.discovered = true;
    if (std::ranges::contains(kManifestExtensions, extension)) {
      // Reading a pipe that nobody writes to would never end.
      if (!S_ISREG(status.st_mode)) source.error = "it is no regular file; to read a pipe, name it";
      return Folder::Entry{std::move(source)};
    }
    source.is_template = std::ranges::contains(kTemplateExtensions, extension);
    source.is_other = !source.is_template;
    if (!S_ISREG(status.st_mode) || (source.is_other && !lists_other_files_)) return std::nullopt;
    return Folder::Entry{std::move(source)};
  }

  std::vector<std::string> excludes_;
  bool lists_other_files_;
  std::set<std::pair<dev_t, ino_t>> entered_;
  std::vector<Source> sources_;
};

}  // namespace

Result<std::string> Source::ReadBytes() const {
  if (!error.empty()) return std::unexpected(error);
  if (!kept) return ReadFile(path);
  std::string bytes;
  bytes.reserve(kept->size() + JsonDocument::kPadding);
  return std::move(bytes.append(*kept));
}

Result<std::string> Source::Read() const {
  Result<std::string> text = ReadBytes();
  if (auto decoded = text ? ToUtf8(*text) : std::nullopt) return std::move(*decoded);
  return text;
}

void Source::KeepIfStream() {
  if (discovered || kept || !IsStream(path)) return;
  auto bytes = ReadBytes();
  if (bytes) {
    kept = std::move(*bytes);
  } else {
    error = bytes.error();
  }
}

bool HasManifestName(std::string_view path) {
  const std::string extension = ExtensionOf(path);
  return std::ranges::contains(kManifestExtensions, extension) ||
         std::ranges::contains(kTemplateExtensions, extension);
}

std::vector<Source> ListSources(const std::vector<std::string>& paths,
                                const std::vector<std::string>& excludes, bool with_other_files) {
  Walk walk(excludes, with_other_files);
  for (const std::string& path : paths) walk.AddNamed(path);
  return walk.Take();
}

}  // namespace clustermark
