// One structured line an event, on standard error. Lines wait in a bounded queue, and are dropped
// when it is full, so a blocked reader never holds up the writer. It hides spdlog.
//
//   log.Warn("cannot reload the config", {{"error", message}});
#pragma once

#include <initializer_list>
#include <memory>
#include <string_view>

namespace spdlog {
class logger;
namespace details {
class thread_pool;
}
}  // namespace spdlog

namespace clustermark {

class Log {
 public:
  enum class Format { kJson, kText };
  enum class Level { kDebug, kInfo, kWarn, kError };
  // Those with empty values are left out.
  using Fields = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  Log(Format format, Level threshold);

  bool Shows(Level level) const { return level >= threshold_; }
  void Write(Level level, std::string_view message, Fields fields) const;
  void Info(std::string_view message, Fields fields = {}) const {
    Write(Level::kInfo, message, fields);
  }
  void Warn(std::string_view message, Fields fields = {}) const {
    Write(Level::kWarn, message, fields);
  }

  std::size_t dropped() const;

 private:
  Format format_;
  Level threshold_;
  std::shared_ptr<spdlog::logger> logger_;
  // Last, so that it drains and its thread ends while the logger still exists.
  std::shared_ptr<spdlog::details::thread_pool> queue_;
};

}  // namespace clustermark
