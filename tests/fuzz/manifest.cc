// Whatever the file: no crash and no hang, from reading it to each kind of output and its repair.
#include "check/mutate.h"
#include "fix/fix.h"
#include "report/formats.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  namespace app = clustermark;
  const app::Source source{.path = "-", .kept = std::string(data, size)};
  const app::Fleet fleet = app::Fleet::OfOne({{.id = "demo-x7k2p"}}, 1);
  app::Report report = MutateFiles({&source, 1}, "", fleet, app::MutateOutput::kYaml).report;
  app::Repository repository({source}, fleet, {});
  app::FixPlan plan = PlanFix(repository, {});
  for (const app::Rewrite& rewrite : plan.rewrites) DiffOf(rewrite, {});
  report.Append(std::move(plan.left));
  if (app::AsText(report, {}).text().contains('\x1b')) std::abort();
  for (const auto format : {app::AsJson, app::AsSarif, app::AsJunit, app::AsGithub}) {
    if (format(report, {}).contains('\x1b')) std::abort();
  }
  return 0;
}
