#include "http/listener.h"

#include <sys/eventfd.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <future>
#include <list>
#include <optional>
#include <system_error>
#include <thread>

#include "http/connection.h"
#include "http/httplib.h"
#include "system/files.h"

namespace clustermark {
namespace {

// Counts the threads that have not finished, and refuses a connection beyond the cap.
class ThreadPerConnection final : public httplib::TaskQueue {
 public:
  ThreadPerConnection(std::size_t cap, std::atomic<std::size_t>& running)
      : cap_(cap), running_(running) {}

  bool enqueue(std::function<void()> task) override {
    on_idle();
    if (running_ >= cap_) return false;
    ++running_;
    try {
      threads_.push_back(std::async(std::launch::async, [this, task = std::move(task)] {
        task();
        --running_;
      }));
    } catch (const std::system_error&) {
      --running_;
      return false;
    }
    return true;
  }

  void on_idle() override {
    if (threads_.size() == running_) return;
    threads_.remove_if([](const std::future<void>& thread) {
      return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
  }

  void shutdown() override { threads_.clear(); }

 private:
  std::size_t cap_;
  std::atomic<std::size_t>& running_;
  std::list<std::future<void>> threads_;
};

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
class Conversation final : httplib::Server {
 public:
  Conversation(Connection& connection, const Listener::Options& options,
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
            {request.method, request.path, *size_, std::bind_front(&Conversation::ReadBody, this)});
      }
    } catch (const std::exception& error) {
      size_ = std::unexpected(HttpReply{500, fmt::format("internal error: {}\n", error.what())});
    }
    if (options_.on_refusal) options_.on_refusal(size_.error());
    return size_.error();
  }

  bool ReadBody(std::span<char> into, const std::function<bool()>& gives_way) {
    if (into.size() > unread_ || !connection_.ReadAll(into, gives_way)) return false;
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

class Acceptor final : public Listener, httplib::Server {
 public:
  explicit Acceptor(Listener::Options options) : options_(std::move(options)) {
    new_task_queue = [this] { return new ThreadPerConnection(options_.max_connections, running_); };
    // Finished threads are joined this often.
    set_idle_interval(std::chrono::milliseconds(250));
    set_tcp_nodelay(true);
    // The default adds SO_REUSEPORT, with which a second server would silently share the port.
    set_socket_options([](socket_t socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
    });
  }

  ~Acceptor() override {
    if (!accepting_.joinable()) return;
    draining_ = true;
    eventfd_write(stop_event_.get(), 1);
    stop();
    accepting_.join();
  }

  Result<> Listen() {
    Address& address = options_.address;
    errno = 0;
    // Every address: IPv6 with IPv4 mapped into it, or IPv4 alone on a host without IPv6.
    const bool bound = address.host.empty() ? Bind("::") || Bind("0.0.0.0") : Bind(address.host);
    if (!bound) {
      return Fail("cannot listen on {}: {}", address.ToString(),
                  errno != 0 ? LastError() : "no such host");
    }
    accepting_ = std::thread([this] { listen_after_bind(); });
    wait_until_ready();
    return {};
  }

  Address address() const override { return options_.address; }
  std::size_t connections() const override { return running_; }
  void Drain() override { draining_ = true; }

 private:
  bool Bind(const std::string& host) {
    // Also forgets an earlier failure, after which cpp-httplib would refuse to bind.
    stop();
    int& port = options_.address.port;
    if (port != 0) return bind_to_port(host, port);
    port = std::max(0, bind_to_any_port(host));
    return port != 0;
  }

  bool process_and_close_socket(socket_t socket) override {
    Connection connection(socket, stop_event_.get());
    if (options_.tls && !connection.Handshake(*options_.tls())) return false;
    Conversation(connection, options_, draining_).Run();
    return true;
  }

  Listener::Options options_;
  Descriptor stop_event_{eventfd(0, EFD_CLOEXEC)};
  std::atomic<bool> draining_ = false;
  std::atomic<std::size_t> running_ = 0;
  std::thread accepting_;
};

}  // namespace

Result<std::unique_ptr<Listener>> Listener::Start(Options options) {
  auto acceptor = std::make_unique<Acceptor>(std::move(options));
  if (const auto listening = acceptor->Listen(); !listening) return Pass(listening);
  return acceptor;
}

}  // namespace clustermark
