// The benchmarks. Each prints Markdown tables, and throws if a program gives a wrong answer.
#pragma once

#include <random>
#include <string>

#include "tests/support/objects.h"
#include "tests/support/process.h"

namespace clustermark::test {

// Every input is drawn from this, so that a run can use inputs that nothing was tuned on.
using Random = std::mt19937;

void BenchServer(Random& random);
void BenchFiles(Random& random);
void BenchRepository(Random& random);
void BenchStuck(Random& random);
void BenchCluster(Random& random);

std::string RandomWord(Random& random, std::size_t length);
// As a MachineSet's controller would create it, with random names.
json NewMachine(Random& random, const std::string& platform);
// As it is once it runs: marked, with a status and with managed fields up to that size.
json RunningMachine(Random& random, const std::string& platform, std::size_t size);

struct Cost {
  double seconds = 0;
  double megabytes = 0;
};

// The median time of `runs`, and the peak memory of one more. Its output must hold `expected`.
Cost Measure(const Program& program, const std::string& expected, int runs = 3);
// A row with both costs and their ratio.
void PrintComparison(const std::string& job, const Cost& ours, const std::string& peer,
                     const Cost& theirs);
void PrintComparisonHead();

}  // namespace clustermark::test
