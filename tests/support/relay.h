// Passes loopback TCP connections on: a load balancer, or with a handler that reads CONNECT, a
// proxy.
#pragma once

#include <functional>
#include <list>
#include <optional>
#include <thread>

#include "http/url.h"
#include "system/files.h"

namespace clustermark::test {

class Relay {
 public:
  // `choose` gets each new connection's socket, and says where it goes.
  explicit Relay(std::function<Address(int)> choose);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay();

  const Address& address() const { return address_; }

 private:
  void Accept();

  std::function<Address(int)> choose_;
  Descriptor listening_;
  Address address_;
  std::list<std::jthread> connections_;
  std::jthread acceptor_;
};

}  // namespace clustermark::test
