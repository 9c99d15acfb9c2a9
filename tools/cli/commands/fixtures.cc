#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/identity_flags.h"
#include "cli/output.h"
#include "install/recordings.h"

namespace clustermark {
namespace {

class FixturesCommand final : public Command {
 public:
  Help Define(Flags& flags) override {
    flags.Add({"DIR", "", "Where to save them", true}, folder_);
    flags.Add({"-n,--namespace", "NAME", "The server's namespace"}, namespace_);
    DefineKubeFlags(flags, kube_);
    flags.AddSwitch("--pack", "Print those in DIR instead; this is what runs in each pod", pack_);
    return {"fixtures", "Fetch the reviews that the installed server has recorded",
            "clustermark fixtures recorded/"};
  }

  Result<Exit> Run() override {
    if (pack_) {
      return PackFixtures(folder_).transform([](std::string packed) {
        Print(Printout::Encoded(std::move(packed)));
        return Exit::kClean;
      });
    }
    const auto client = KubeClient::Connect(kube_);
    if (!client) return Propagate(client);
    const auto recordings = FetchFixtures(**client, kube_, namespace_, folder_);
    if (!recordings) return Propagate(recordings);
    Exit status = Exit::kClean;
    for (const auto& [pod, saved] : *recordings) {
      if (saved) {
        PrintLine("Saved {} from {}.", Count(*saved, "fixture"), pod);
      } else {
        PrintErrorLine("error: {}: {}", pod, saved.error());
        status = Exit::kFailed;
      }
    }
    return status;
  }

 private:
  std::string folder_;
  std::string namespace_ = "clustermark";
  KubeFlags kube_;
  bool pack_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeFixtures() { return std::make_unique<FixturesCommand>(); }

}  // namespace clustermark
