#include "system/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "json/json.h"

namespace clustermark {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string LastError() { return std::generic_category().message(errno); }

Result<std::string> ReadFile(const std::filesystem::path& path) {
  if (path == "-") return ReadToEnd(STDIN_FILENO);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) return std::unexpected(LastError());
  return ReadToEnd(file.get());
}

Result<std::string> ReadToEnd(int descriptor) {
  const auto too_large = [] {
    return Fail("larger than the limit of {} MiB; split it", kMaxFileSize >> 20);
  };
  struct stat status{};
  if (fstat(descriptor, &status) != 0) return std::unexpected(LastError());
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size > kMaxFileSize) return too_large();

  std::string text;
  // A pipe has no size. Pages that are never written cost nothing, while doubling would copy.
  text.reserve((S_ISREG(status.st_mode) ? size : kMaxFileSize) + JsonDocument::kPadding);
  std::array<char, 1 << 16> block;
  while (true) {
    const ssize_t count = read(descriptor, block.data(), block.size());
    if (count == 0) return text;
    if (count < 0) return std::unexpected(LastError());
    if (text.size() + count > kMaxFileSize) return too_large();
    text.append(block.data(), count);
  }
}

bool WriteAll(int descriptor, std::string_view content) {
  for (ssize_t count = 0; !content.empty(); content.remove_prefix(count)) {
    count = write(descriptor, content.data(), content.size());
    if (count < 0) return false;
  }
  return true;
}

bool IsStream(const std::filesystem::path& path) {
  std::error_code ignored;
  return path == "-" || std::filesystem::is_other(path, ignored);
}

std::filesystem::path FullPath(const std::filesystem::path& path) {
  // Asked for once, and not for each of a repository's files.
  static const std::filesystem::path kWorkingFolder = std::filesystem::current_path();
  const std::filesystem::path full = (kWorkingFolder / path).lexically_normal();
  return full.has_filename() ? full : full.parent_path();
}

bool IsWithin(const std::filesystem::path& full_path, const std::filesystem::path& folder) {
  return std::ranges::mismatch(folder, full_path).in1 == folder.end();
}

std::filesystem::path FromWorkingFolder(const std::filesystem::path& path) {
  const std::filesystem::path full = FullPath(path);
  const std::filesystem::path here = FullPath(".");
  return IsWithin(full, here) ? full.lexically_relative(here) : full;
}

Result<> WriteFile(const std::filesystem::path& path, std::string_view content,
                   std::filesystem::perms permissions) {
  std::string draft = path.string() + ".XXXXXX";
  const Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
  if (file.get() < 0) return std::unexpected(LastError());
  // Only root may keep another's file theirs; for anyone else this fails harmlessly.
  if (struct stat old{}; stat(path.c_str(), &old) == 0)
    std::ignore = fchown(file.get(), old.st_uid, old.st_gid);
  if (WriteAll(file.get(), content) && fchmod(file.get(), static_cast<mode_t>(permissions)) == 0 &&
      rename(draft.c_str(), path.c_str()) == 0) {
    return {};
  }
  const std::string cause = LastError();
  unlink(draft.c_str());
  return std::unexpected(cause);
}

Result<> EnsureFolder(const std::filesystem::path& path) {
  std::error_code error;
  if (std::filesystem::create_directories(path, error)) {
    std::filesystem::permissions(path, std::filesystem::perms::owner_all, error);
  }
  if (error) return std::unexpected(error.message());
  if (access(path.c_str(), W_OK) != 0) return std::unexpected(LastError());
  return {};
}

}  // namespace clustermark
