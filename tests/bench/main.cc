// bench [server|files|repository|cluster|stuck]...; BENCH_SEED repeats a run's inputs.
#include <algorithm>
#include <cstdio>
#include <map>

#include "tests/bench/bench.h"

int main(int argc, char** argv) {
  namespace test = clustermark::test;
  std::signal(SIGPIPE, SIG_IGN);
  setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  const std::map<std::string, void (*)(test::Random&)> parts = {
      {"server", test::BenchServer},
      {"files", test::BenchFiles},
      {"repository", test::BenchRepository},
      {"cluster", test::BenchCluster},
      {"stuck", test::BenchStuck}};
  test::Arguments wanted(argv + 1, argv + argc);
  if (wanted.empty()) wanted = {"server", "files", "repository", "cluster", "stuck"};
  const std::string given = clustermark::Environment("BENCH_SEED");
  const auto seed = given.empty() ? std::random_device()() : std::stoul(given);
  test::Random random(seed);
  fmt::println("BENCH_SEED={}", seed);
  try {
    for (const std::string& name : wanted) {
      if (!parts.contains(name))
        throw std::runtime_error("the parts are server, files, repository, cluster and stuck");
      parts.at(name)(random);
    }
  } catch (const std::exception& error) {
    fmt::println(stderr, "error: {}", error.what());
    return 1;
  }
}
