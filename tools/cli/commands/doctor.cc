#include "install/doctor.h"
#include <algorithm>
#include "cli/commands/commands.h"
#include "cli/identity_flags.h"
#include "cli/output.h"

namespace clustermark {
namespace {

class DoctorCommand final : public Command {
 public:
  Help Define(Flags& flags) override {
    identity_.Define(flags);
    return {"doctor", "Check a live installation", "clustermark doctor"};
  }

  Result<Exit> Run() override {
    const auto client = identity_.Client();
    if (!client) return Propagate(client);
    const auto config = identity_.GivenConfig();
    if (!config) return Propagate(config);
    const DoctorOptions options{identity_.FindLiveCluster(), *config,
                                std::chrono::system_clock::now()};
    const auto diagnoses = Diagnose(**client, options);
    if (!diagnoses) return Propagate(diagnoses);
    for (const auto& [check, status, detail, remedy] : *diagnoses) {
      constexpr std::array kWords = {"ok", "skipped", "WARNING", "FAILED", "UNKNOWN"};
      PrintLine("{:8}{}: {}", kWords.at(std::to_underlying(status)), check, detail);
      if (!remedy.empty()) PrintLine("{:8}{}", "", remedy);
    }
    const auto any = [&](Diagnosis::Status status) {
      return std::ranges::contains(*diagnoses, status, &Diagnosis::status);
    };
    if (any(Diagnosis::Status::kFailed)) return Exit::kFound;
    return any(Diagnosis::Status::kUnknown) ? Exit::kFailed : Exit::kClean;
  }

 private:
  IdentityFlags identity_;
};

}  // namespace

std::unique_ptr<Command> MakeDoctor() { return std::make_unique<DoctorCommand>(); }

}  // namespace clustermark
