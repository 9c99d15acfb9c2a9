// Whatever the file: no crash and no hang, from reading it to each kind of output.
#include "check/mutate.h"
#include "report/formats.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  namespace app = clustermark;
  const app::Source source{.path = "fuzz.yaml", .kept = std::string(data, size)};
  const app::Policy policy{{.id = "demo-x7k2p"}};
  const app::Report report =
      MutateFiles(
          {&source, 1}, "", [&](const app::Source&) { return &policy; }, app::MutateOutput::kYaml)
          .report;
  if (app::AsText(report, {}).text().contains('\x1b')) std::abort();
  for (const auto format : {app::AsJson, app::AsSarif, app::AsJunit, app::AsGithub}) {
    if (format(report, {}).contains('\x1b')) std::abort();
  }
  return 0;
}
