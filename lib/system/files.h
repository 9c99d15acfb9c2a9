// Whole files, in and out. Errors name the cause; the caller names the file.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/result.h"

namespace clustermark {

// Twice a dump of 10,000 Machines.
inline constexpr std::size_t kMaxFileSize = 128 << 20;

// Closes a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_;
};

// The system's words for errno.
std::string LastError();

// `-` is standard input. The text has the spare capacity that JsonDocument wants.
Result<std::string> ReadFile(const std::filesystem::path& path);
Result<std::string> ReadToEnd(int descriptor);

bool WriteAll(int descriptor, std::string_view content);

// Standard input or a pipe, as from `<(...)`, which can be read only once.
bool IsStream(const std::filesystem::path& path);

// Without `.` and `..`, and absolute. Links are not followed.
std::filesystem::path FullPath(const std::filesystem::path& path);
bool IsWithin(const std::filesystem::path& full_path, const std::filesystem::path& folder);
// Relative for what is inside the working folder, and otherwise absolute.
std::filesystem::path FromWorkingFolder(const std::filesystem::path& path);

// Readers see the old content or the new, never a part.
Result<> WriteFile(const std::filesystem::path& path, std::string_view content,
                   std::filesystem::perms permissions);

// Creates it, private to the owner, unless it exists.
Result<> EnsureFolder(const std::filesystem::path& path);

inline constexpr auto kPrivateFile = static_cast<std::filesystem::perms>(0600);
inline constexpr auto kPublicFile = static_cast<std::filesystem::perms>(0644);

}  // namespace clustermark
