// JUnit XML, as CI systems read it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clustermark {

struct TestCase {
  enum class Outcome { kPassed, kFailure, kError, kSkipped };

  std::string group;
  std::string name;
  Outcome outcome = Outcome::kPassed;
  // The first is also the message.
  std::vector<std::string> lines;
};

std::string JunitSuite(std::string_view name, std::span<const TestCase> cases,
                       std::span<const std::pair<std::string, std::string>> properties = {});

}  // namespace clustermark
