// Reads the HTTP requests of one connection, and writes their replies.
#pragma once

#include <atomic>

#include "http/connection.h"
#include "http/listener.h"

namespace clustermark {

// Returns when the connection should be closed.
void ServeRequests(Connection& connection, const Listener::Options& options,
                   const std::atomic<bool>& draining);

}  // namespace clustermark
