// The one file of the server that includes cpp-httplib, and the one that goes beyond its public
// API. That API has no total deadline, and reads a body only into memory of its own choosing. So
// this calls the protected Server::process_request on a stream of ours, and sets the undocumented
// Request::body_consumed_ so that the library leaves the body to the handler.
#include "http/request_loop.h"

#include <charconv>

#include "http/httplib.h"

namespace clustermark {
namespace {

class ConnectionStream final : public httplib::Stream {
 public:
  explicit ConnectionStream(Connection& connection) : connection_(connection) {}

  bool is_readable() const override { return true; }
  bool wait_readable() const override { return true; }
  bool wait_writable() const override { return true; }
  ssize_t read(char* into, size_t size) override {
    const std::size_t count = connection_.Read({into, size});
    return count > 0 ? static_cast<ssize_t>(count) : -1;
  }
  ssize_t write(const char* data, size_t size) override {
    return connection_.Write({data, size}) ? static_cast<ssize_t>(size) : -1;
  }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  socket_t socket() const override { return connection_.socket(); }
  time_t duration() const override { return 0; }

 private:
  Connection& connection_;
};

std::expected<std::size_t, HttpReply> BodySize(const httplib::Request& request, std::size_t limit) {
  const auto refuse = [](int status, const std::string& cause) {
    return std::unexpected(HttpReply{status, cause + "\n"});
  };
  if (request.has_header("Transfer-Encoding")) {
    return refuse(411, "a chunked body is not accepted; send Content-Length");
  }
  if (request.get_header_value("Content-Encoding", "identity") != "identity") {
    return refuse(415, "a compressed body is not accepted");
  }
  if (request.has_header("Range")) return refuse(400, "a Range header is not accepted");
  const std::string length = request.get_header_value("Content-Length", "0");
  std::size_t size = 0;
  const auto [end, error] = std::from_chars(length.data(), length.data() + length.size(), size);
  if (error != std::errc() || *end != '\0' ||
      request.get_header_value_count("Content-Length") > 1) {
    return refuse(400, "Content-Length is not one number");
  }
  if (size > limit) {
    return refuse(413, fmt::format("the body has {} bytes, and the limit is {}", size, limit));
  }
  return size;
}

// The requests of one connection. cpp-httplib parses and writes them, but the handler reads the
// body itself, so that it can choose where and when.
class RequestLoop final : httplib::Server {
 public:
  RequestLoop(Connection& connection, const Listener::Options& options,
              const std::atomic<bool>& draining)
      : connection_(connection), options_(options), draining_(draining) {
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      HttpReply reply = Answer(request);
      response.status = reply.status;
      response.set_content(std::move(reply.body), std::string(reply.content_type));
      return HandlerResponse::Handled;
    });
    set_post_routing_handler([this](const httplib::Request&, httplib::Response& response) {
      response.headers.erase("Keep-Alive");
      if (draining_ || unread_ > 0) {
        response.headers.erase("Connection");
        response.set_header("Connection", "close");
      }
      closing_ = response.has_header("Connection");
    });
  }

  void Run() {
    ConnectionStream stream(connection_);
    const std::function<void(httplib::Request&)> take_body = [this](httplib::Request& request) {
      connection_.BeginRequest();
      size_ = BodySize(request, options_.max_body_size);
      unread_ = size_.value_or(1);
      request.ranges.clear();
      request.body_consumed_ = true;
    };
    for (bool asked_to_close = false; !asked_to_close && !closing_;) {
      if (!connection_.AwaitRequest() ||
          !process_request(stream, {}, 0, {}, 0, false, asked_to_close, take_body)) {
        return;
      }
    }
    if (unread_ > 0) connection_.Linger();
  }

 private:
  HttpReply Answer(const httplib::Request& request) {
    try {
      if (size_) {
        return options_.handle(
            {request.method, request.path, *size_, std::bind_front(&RequestLoop::ReadBody, this)});
      }
    } catch (const std::exception& error) {
      size_ = std::unexpected(HttpReply{500, fmt::format("internal error: {}\n", error.what())});
    }
    if (options_.on_refusal) options_.on_refusal(size_.error());
    return size_.error();
  }

  bool ReadBody(std::span<char> into, const std::function<bool()>& should_abort) {
    if (into.size() > unread_ || !connection_.ReadAll(into, should_abort)) return false;
    unread_ -= into.size();
    return true;
  }

  Connection& connection_;
  const Listener::Options& options_;
  const std::atomic<bool>& draining_;
  std::expected<std::size_t, HttpReply> size_;
  std::size_t unread_ = 0;
  bool closing_ = false;
};

}  // namespace

void ServeRequests(Connection& connection, const Listener::Options& options,
                   const std::atomic<bool>& draining) {
  RequestLoop(connection, options, draining).Run();
}

}  // namespace clustermark
