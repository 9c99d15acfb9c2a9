// What nearly every test includes.
#pragma once

#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/judge.h"
#include "tests/support/objects.h"
#include "tests/support/process.h"

namespace clustermark::test {

using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::Pair;
using testing::SizeIs;
using testing::StartsWith;
using testing::UnorderedElementsAre;

inline const std::string kLabelField =
    R"(metadata.labels["machine.openshift.io/cluster-api-cluster"])";

inline void PrintTo(const Outcome& outcome, std::ostream* out) {
  *out << "status " << outcome.status << "\n" << outcome.out << outcome.err;
}

// An Outcome with that status, and that text in either of its streams.
inline testing::Matcher<Outcome> Exits(int status, const std::string& text = "") {
  return AllOf(testing::Field("status", &Outcome::status, status),
               testing::ResultOf([](const Outcome& outcome) { return outcome.out + outcome.err; },
                                 HasSubstr(text)));
}

// `severity rule name` for each finding of a report in JSON.
inline Strings Reported(const Outcome& outcome) {
  Strings lines;
  const json report = json::parse(outcome.out.empty() ? "\"" + outcome.err : outcome.out);
  for (const json& finding : report.at("findings")) {
    lines.push_back(fmt::format("{} {} {}", finding.value("severity", ""),
                                finding.value("rule", ""), finding.value("name", "")));
  }
  return lines;
}

}  // namespace clustermark::test
