#include "system/log.h"

#include <unistd.h>

#include <array>
#include <chrono>
#include <thread>

#include <spdlog/async.h>
#include <spdlog/sinks/base_sink.h>

#include <fmt/chrono.h>
#include "base/text.h"
#include "json/writer.h"
#include "system/files.h"

namespace clustermark {
namespace {

// Container runtimes split lines at 16 KiB, and a line has fewer than ten fields.
constexpr std::size_t kLongestValue = 1024;
// A twentieth of a second of denials on one core.
constexpr std::size_t kQueuedLines = 2048;

// Writes the queue's lines many at a time. Waking its thread for each would cost more than a
// review.
class BatchingSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  explicit BatchingSink(spdlog::details::thread_pool& queue) : queue_(queue) {}
  ~BatchingSink() override { WriteBatch(); }

 protected:
  void sink_it_(const spdlog::details::log_msg& line) override {
    formatter_->format(line, batch_);
    const bool is_last = queue_.queue_size() == 0;
    if (is_last || batch_.size() > (32 << 10)) WriteBatch();
    if (is_last) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  void flush_() override { WriteBatch(); }

 private:
  void WriteBatch() {
    std::ignore = WriteAll(STDERR_FILENO, {batch_.data(), batch_.size()});
    batch_.clear();
  }

  spdlog::details::thread_pool& queue_;
  spdlog::memory_buf_t batch_;
};

}  // namespace

Log::Log(Format format, Level threshold)
    : format_(format),
      threshold_(threshold),
      queue_(std::make_shared<spdlog::details::thread_pool>(kQueuedLines, 1)) {
  logger_ =
      std::make_shared<spdlog::async_logger>("clustermark", std::make_shared<BatchingSink>(*queue_),
                                             queue_, spdlog::async_overflow_policy::discard_new);
  logger_->set_pattern("%v");
}

std::size_t Log::dropped() const { return queue_->discard_counter(); }

void Log::Write(Level level, std::string_view message, Fields fields) const {
  if (!Shows(level)) return;
  constexpr std::array kLevels = {"debug", "info", "warning", "error"};
  const char* const level_name = kLevels.at(std::to_underlying(level));
  const std::string time = fmt::format(
      "{:%FT%TZ}", std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now()));
  auto shown = fields | std::views::filter([](const auto& field) { return !field.second.empty(); });
  const auto text_of = [](std::string_view value) {
    return Printable(value.substr(0, kLongestValue));
  };
  std::string line;
  if (format_ == Format::kJson) {
    JsonWriter json(false);
    json.BeginObject();
    json.Key("time").String(time);
    json.Key("level").String(level_name);
    json.Key("message").String(message);
    for (const auto& [key, value] : shown) json.Key(key).String(text_of(value));
    json.End();
    line = json.Take();
  } else {
    line = fmt::format("{} {} {}", time, level_name, message);
    for (const auto& [key, value] : shown)
      AppendJsonString(line.append(" ").append(key).append("="), text_of(value));
  }
  logger_->log(spdlog::level::info, spdlog::string_view_t(line));
}

}  // namespace clustermark
