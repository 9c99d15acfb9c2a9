// A recorded review: the request, the facts it was judged by and the response. Users keep these
// files, so every later release must read format 1 (docs/fixtures.md).
#pragma once

#include <string>
#include <vector>

#include "admission/response.h"

namespace clustermark {

// Borrows from the JsonDocument that holds it.
struct Fixture {
  Phase phase = Phase::kValidate;
  Policy policy;
  Json review;
  Json expected;
};

inline bool IsFixture(Json document) { return document["kind"].Text() == "AdmissionFixture"; }

// `now` is for a fixture that shows no time of its own.
Result<Fixture> DecodeFixture(Json document, Time now);

// Leaves out the requester's `extra`, which holds credential ids and scopes.
std::string EncodeFixture(Phase phase, const Policy& policy, Json review, const Response& response);

// The verdict, findings and patch operations that differ, as lines that start with `-` or `+`.
// Wording is not compared, so that a clearer message fails nobody's CI.
std::vector<std::string> Differences(Json expected, const Response& actual);

}  // namespace clustermark
