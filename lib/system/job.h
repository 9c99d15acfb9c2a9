// A background thread that an exception cannot take the process down with.
#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <thread>

#include "system/log.h"

namespace clustermark {

// Runs `work` until it returns. If it throws, that is logged, and it runs again a second later.
std::jthread StartJob(std::string name, const Log& log,
                      std::function<void(const std::stop_token&)> work);

}  // namespace clustermark
