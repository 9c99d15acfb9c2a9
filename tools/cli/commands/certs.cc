#include <fmt/ranges.h>
#include <algorithm>
#include "certs/issue.h"
#include "cli/commands/commands.h"
#include "cli/output.h"
#include "system/files.h"

namespace clustermark {
namespace {

namespace fs = std::filesystem;

class CertsCommand final : public Command {
 public:
  Help Define(Flags& flags) override {
    flags.Add({"--dir", "DIR", "Where ca.crt, ca.key, tls.crt and tls.key go"}, folder_);
    flags.Add(
        {"--host", "NAME",
         "A DNS name or IP address to serve; may be repeated. By default the chart's Service"},
        hosts_);
    flags.Add({"-n,--namespace", "NAME", "The namespace of that Service"}, namespace_);
    flags.Add({"--days", "N", "How long the serving certificate lasts"}, days_);
    flags.AddSwitch("--renew", "Replace tls.crt and tls.key under the same CA and names", renew_);
    flags.AddSwitch("--force", "Replace all four files, the CA too", force_);
    return {"certs", "Issue a CA and a serving certificate",
            "clustermark certs --dir tls\n"
            "clustermark certs --dir tls --renew"};
  }

  Result<Exit> Run() override {
    if (renew_ && force_) return Fail("give --renew or --force, not both");
    const Time now = std::chrono::system_clock::now();
    const auto authority = renew_ ? LoadForRenewal() : StartAfresh(now);
    if (!authority) return Propagate(authority);
    if (hosts_.empty()) hosts_ = {fmt::format("clustermark.{}.svc", namespace_)};
    const auto serving = IssueServing(*authority, hosts_, {now, std::chrono::days(days_)});
    if (!serving) return Propagate(serving);

    const auto saved = EnsureFolder(folder_)
                           .and_then([&] { return renew_ ? Result<>() : Save("ca", *authority); })
                           .and_then([&] { return Save("tls", *serving); });
    if (!saved) return Fail("{}: {}", folder_, saved.error());
    PrintLine("{} is for {} until {}", PathOf("tls.crt").string(), fmt::join(hosts_, ", "),
              FormatTime(ExpiryOf(ParseCertificates(serving->certificate)->front())));
    return Exit::kClean;
  }

 private:
  fs::path PathOf(const std::string& name) const { return fs::path(folder_) / name; }

  Result<KeyPair> StartAfresh(Time now) const {
    for (const char* name : {"ca.crt", "ca.key", "tls.crt", "tls.key"}) {
      if (force_ || !fs::exists(fs::symlink_status(PathOf(name)))) continue;
      return Fail("{} exists; give --renew to keep the CA, or --force to replace it",
                  PathOf(name).string());
    }
    return IssueAuthority({now, std::chrono::days(std::max(days_, 3650))});
  }

  Result<KeyPair> LoadForRenewal() {
    const auto certificate = ReadFile(PathOf("ca.crt"));
    const auto key = ReadFile(PathOf("ca.key"));
    if (!certificate || !key) {
      return Fail("--renew needs ca.crt and ca.key in {}: {}", folder_,
                  certificate ? key.error() : certificate.error());
    }
    if (hosts_.empty()) {
      const auto current = ReadFile(PathOf("tls.crt")).and_then(ParseCertificates);
      if (!current) return Fail("tls.crt: {}; give its names with --host", current.error());
      hosts_ = HostsOf(current->front());
    }
    return KeyPair{*certificate, *key};
  }

  Result<> Save(const std::string& stem, const KeyPair& pair) const {
    return WriteFile(PathOf(stem + ".key"), pair.key, kPrivateFile).and_then([&] {
      return WriteFile(PathOf(stem + ".crt"), pair.certificate, kPublicFile);
    });
  }

  std::string folder_ = "tls";
  std::vector<std::string> hosts_;
  std::string namespace_ = "clustermark";
  int days_ = 365;
  bool renew_ = false;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeCerts() { return std::make_unique<CertsCommand>(); }

}  // namespace clustermark
