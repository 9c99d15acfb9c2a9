// The least that a webhook on cpp-httplib can cost: it reads the body and sends a constant reply.
//
//   floor PORT CERTIFICATE KEY
#include <future>
#include <list>

#include "http/httplib.h"

namespace {

class UnboundedQueue final : public httplib::TaskQueue {
 public:
  bool enqueue(std::function<void()> task) override {
    threads_.push_back(std::async(std::launch::async, std::move(task)));
    return true;
  }
  void shutdown() override { threads_.clear(); }

 private:
  std::list<std::future<void>> threads_;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  httplib::SSLServer server(argv[2], argv[3]);
  server.new_task_queue = [] { return new UnboundedQueue; };
  server.set_tcp_nodelay(true).set_keep_alive_timeout(120).set_keep_alive_max_count(1 << 30);
  server.set_read_timeout(60);
  server.Post("/constant", [](const httplib::Request&, httplib::Response& response) {
    response.set_content(
        R"({"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview",)"
        R"("response":{"uid":"6f1c2a9e-3b7d-4e55-8a10-9c4d2e7f0b31","allowed":true}})",
        "application/json");
  });
  return server.listen("127.0.0.1", std::stoi(argv[1])) ? 0 : 1;
}
