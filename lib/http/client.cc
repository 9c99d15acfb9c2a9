#include "http/client.h"

#include <atomic>
#include <thread>

#include <experimental/scope>
#include "http/httplib.h"
#include "system/files.h"

namespace clustermark {
namespace {

using namespace std::chrono_literals;

constexpr auto kConnectTimeout = 10s;

// Notices a peer that vanished during a watch, in about a minute.
void KeepAlive(socket_t socket) {
  const int on = 1;
  const int seconds = 10;
  const int probes = 5;
  setsockopt(socket, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof(on));
  setsockopt(socket, IPPROTO_TCP, TCP_KEEPIDLE, &seconds, sizeof(seconds));
  setsockopt(socket, IPPROTO_TCP, TCP_KEEPINTVL, &seconds, sizeof(seconds));
  setsockopt(socket, IPPROTO_TCP, TCP_KEEPCNT, &probes, sizeof(probes));
}

// Hears why a certificate was refused, which cpp-httplib reports only as a failed handshake.
int NoteRefusal(X509_STORE_CTX* check, void* refusal) {
  const int result = X509_verify_cert(check);
  *static_cast<int*>(refusal) = X509_STORE_CTX_get_error(check);
  return result;
}

constexpr const char* kProxyHeader = "Proxy-Authorization";

// cpp-httplib adds the proxy's password to any request that lacks the header, even inside a tunnel,
// where the server would read it. Such requests carry an empty header, which is left out here.
ssize_t WriteHeaders(httplib::Stream& stream, httplib::Headers& headers) {
  std::string text;
  for (const auto& [name, value] : headers) {
    if (name != kProxyHeader || !value.empty()) text += fmt::format("{}: {}\r\n", name, value);
  }
  return stream.write(text + "\r\n");
}

class LibraryClient final : public HttpClient {
 public:
  explicit LibraryClient(Endpoint endpoint) : endpoint_(std::move(endpoint)) {}

  Result<> Configure() {
    const Address& address = endpoint_.url.address;
    if (endpoint_.url.scheme == "https") {
      auto secure = std::make_unique<httplib::SSLClient>(address.host, address.port);
      // OpenSSL verifies instead, during the handshake. cpp-httplib would add the system's roots to
      // the kubeconfig's, and knows no tls-server-name.
      secure->enable_server_certificate_verification(false);
      auto* const context = static_cast<SSL_CTX*>(secure->tls_context());
      if (auto ready = ConfigureClientTls(context, endpoint_.tls, address.host); !ready) {
        return ready;
      }
      if (!endpoint_.tls.insecure)
        SSL_CTX_set_cert_verify_callback(context, NoteRefusal, &refusal_);
      client_ = std::move(secure);
    } else {
      client_ = std::make_unique<httplib::ClientImpl>(address.host, address.port);
    }
    client_->set_keep_alive(true);
    client_->set_tcp_nodelay(true);
    client_->set_socket_options(KeepAlive);
    client_->set_path_encode(false);
    client_->set_connection_timeout(kConnectTimeout);
    // Send bounds a whole body itself, and a watch has no end.
    client_->set_payload_max_length(std::numeric_limits<std::size_t>::max());
    if (endpoint_.proxy) UseProxy(*endpoint_.proxy);
    return {};
  }

  std::expected<HttpAnswer, HttpError> Send(const HttpCall& call,
                                            const std::stop_token& stop) override {
    HttpAnswer answer;
    bool ended_by_caller = false;
    auto last_heard = std::chrono::steady_clock::now();
    httplib::Request request;
    request.method = call.method;
    request.path = endpoint_.url.path + call.target;
    request.headers.insert(call.headers.begin(), call.headers.end());
    if (endpoint_.proxy && endpoint_.url.scheme == "https") request.set_header(kProxyHeader, "");
    request.body = call.body;
    request.response_handler = [&](const httplib::Response& response) {
      answer.status = response.status;
      return true;
    };
    request.content_receiver = [&](const char* data, size_t size, size_t, size_t) {
      last_heard = std::chrono::steady_clock::now();
      if (answer.status != 200 || !call.on_data) {
        return answer.body.append(data, size).size() <= kMaxFileSize;
      }
      ended_by_caller = !call.on_data({data, size});
      return !ended_by_caller;
    };
    client_->set_read_timeout(call.silence_limit);
    const httplib::Result result = SendUnlessStopped(request, stop);
    if (ended_by_caller) return answer;
    if (!result) {
      using enum httplib::Error;
      // cpp-httplib reports a timeout with the same errors.
      const bool is_early = std::chrono::steady_clock::now() - last_heard <
                            (result.error() == Read ? call.silence_limit : kConnectTimeout);
      const bool is_cut = result.error() == Read || result.error() == Write ||
                          (result.error() == SSLConnection && refusal_ == X509_V_OK);
      return std::unexpected(HttpError{Explain(result.error()), is_cut && is_early});
    }
    // Without a body, the response handler is not called.
    answer.status = result->status;
    answer.retry_after = result->get_header_value("Retry-After");
    for (const auto& [name, value] : result->headers) {
      if (call.on_warning && name == "Warning") call.on_warning(value);
    }
    return answer;
  }

 private:
  void UseProxy(const Url& proxy) {
    client_->set_proxy(proxy.address.host, proxy.address.port);
    client_->set_header_writer(WriteHeaders);
    if (proxy.user_info.empty()) return;
    const std::size_t colon = proxy.user_info.find(':');
    const std::string password =
        colon == std::string::npos ? "" : proxy.user_info.substr(colon + 1);
    client_->set_proxy_basic_auth(httplib::decode_uri_component(proxy.user_info.substr(0, colon)),
                                  httplib::decode_uri_component(password));
  }

  httplib::Result SendUnlessStopped(const httplib::Request& request, const std::stop_token& stop) {
    std::atomic<bool> finished = false;
    // A stop that comes before the socket is open is lost, so it is repeated.
    const std::stop_callback interrupt(stop, [&, sender = std::this_thread::get_id()] {
      while (std::this_thread::get_id() != sender && !finished) {
        client_->stop();
        std::this_thread::sleep_for(2ms);
      }
    });
    const std::experimental::scope_exit finish([&] { finished = true; });
    refusal_ = X509_V_OK;
    return stop.stop_requested() ? httplib::Result(nullptr, httplib::Error::Canceled)
                                 : client_->send(request);
  }

  std::string Explain(httplib::Error error) const {
    if (refusal_ != X509_V_OK) {
      return fmt::format("its certificate is not trusted ({})",
                         X509_verify_cert_error_string(refusal_));
    }
    return httplib::to_string(error) +
           (endpoint_.proxy ? " through the proxy " + endpoint_.proxy->address.ToString() : "");
  }

  Endpoint endpoint_;
  int refusal_ = X509_V_OK;
  std::unique_ptr<httplib::ClientImpl> client_;
};

}  // namespace

Result<std::unique_ptr<HttpClient>> HttpClient::Create(Endpoint endpoint) {
  auto client = std::make_unique<LibraryClient>(std::move(endpoint));
  if (const auto configured = client->Configure(); !configured) return Propagate(configured);
  return client;
}

}  // namespace clustermark
