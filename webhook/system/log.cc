#include "system/log.h"

#include <array>

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "model/json_text.h"
#include "model/text.h"

namespace clustermark {
namespace {

// Container runtimes split lines at 16 KiB, and a line has fewer than ten fields.
constexpr std::size_t kLongestValue = 1024;

}  // namespace

Log::Log(Format format, Level threshold)
    : format_(format),
      threshold_(threshold),
      logger_(std::make_shared<spdlog::logger>("clustermark",
                                               std::make_shared<spdlog::sinks::stderr_sink_mt>())) {
  logger_->set_level(spdlog::level::debug);
  logger_->set_pattern(format == Format::kJson
                           ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%v})"
                           : "%Y-%m-%dT%H:%M:%S.%eZ %l %v",
                       spdlog::pattern_time_type::utc);
}

void Log::Write(Level level, std::string_view message, Fields fields) const {
  if (!Shows(level)) return;
  const bool is_json = format_ == Format::kJson;
  std::string line = is_json ? JsonString(message) : std::string(message);
  for (const auto& [key, value] : fields) {
    if (value.empty()) continue;
    line.append(is_json ? ",\"" : " ").append(key).append(is_json ? "\":" : "=");
    AppendJsonString(line, Printable(value.substr(0, kLongestValue)));
  }
  constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                  spdlog::level::err};
  logger_->log(kLevels.at(std::to_underlying(level)), spdlog::string_view_t(line));
}

}  // namespace clustermark
