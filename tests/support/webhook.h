// The real binary, serving on loopback ports of its own choice.
#pragma once

#include <memory>
#include <string>

#include "tests/support/objects.h"
#include "tests/support/process.h"
#include "tests/support/wire.h"

namespace clustermark::test {

// ca.crt, ca.key, tls.crt and tls.key for 127.0.0.1, in that folder.
void IssueInto(const std::string& folder);

class Webhook {
 public:
  struct Options {
    // After `serve`. Those for listening and for the key pair are added unless they are here.
    Arguments arguments;
    // Holds ca.crt, tls.crt and tls.key. By default new ones are issued.
    std::string tls_folder;
    // A program that runs the server, with its arguments.
    Arguments wrapper;
  };

  // Returns once it serves.
  explicit Webhook(Options options);
  Webhook(const Webhook&) = delete;
  Webhook& operator=(const Webhook&) = delete;
  // Throws nothing, but reports a server that does not stop cleanly, as after a sanitizer's
  // finding.
  ~Webhook();

  const Address& address() const { return address_; }
  std::string Url() const { return "https://" + address_.ToString(); }
  const ClientContext& context() const { return context_; }
  Process& process() { return *process_; }
  void Kill();

  std::unique_ptr<Wire> Connect() const;
  WireReply Post(std::string_view path, std::string_view body) const;
  // The review's `response`.
  json Review(std::string_view path, const json& review) const;
  bool Allows(const json& object) const { return Review("/validate", ReviewOf(object))["allowed"]; }
  WireReply Probe(std::string_view path) const;
  // The value of a series, written as in the exposition. Zero if it is absent.
  double Metric(std::string_view series) const;
  std::string Log() const { return process_->Errors(); }
  bool Logs(std::string_view text) const;

 private:
  Scratch scratch_;
  std::unique_ptr<Process> process_;
  ClientContext context_;
  Address address_;
  Address probes_;
};

}  // namespace clustermark::test
