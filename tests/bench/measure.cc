#include <algorithm>

#include "tests/bench/bench.h"

namespace clustermark::test {

Cost Measure(const Program& program, const std::string& expected, int runs) {
  Cost cost;
  Process watched(program);
  // Sampled, because the kernel's own peak for a child includes its parent's.
  Eventually(
      [&] {
        cost.megabytes = std::max(cost.megabytes, watched.Megabytes("VmHWM"));
        return watched.HasExited();
      },
      10min, 1ms);
  const Outcome outcome = watched.Wait();
  if (!(outcome.out + outcome.err).contains(expected)) {
    throw std::runtime_error(fmt::format("{} did not say {}: {:.500}{:.500}",
                                         program.arguments.front(), expected, outcome.out,
                                         outcome.err));
  }
  std::vector<double> times(runs);
  for (double& time : times) time = Process(program).Wait().seconds;
  std::ranges::sort(times);
  cost.seconds = times[times.size() / 2];
  return cost;
}

void PrintComparisonHead() {
  fmt::println(
      "\n| Job | Seconds | MB | Peer | Seconds | MB | Times faster "
      "|\n|---|---|---|---|---|---|---|");
}

void PrintComparison(const std::string& job, const Cost& ours, const std::string& peer,
                     const Cost& theirs) {
  const auto memory = [](const Cost& cost) {
    return cost.megabytes > 0 ? fmt::format("{:.0f}", cost.megabytes) : "";
  };
  fmt::println("| {} | {:.3f} | {} | {} | {:.3f} | {} | {:.1f} |", job, ours.seconds, memory(ours),
               peer, theirs.seconds, memory(theirs), theirs.seconds / ours.seconds);
}

}  // namespace clustermark::test
