// Turns the findings' intentions into commands for the admin to review. It tries them out on the
// model first, so that no repair makes destroy block.
#pragma once

#include "base/printout.h"
#include "leaks/forecast.h"

namespace clustermark {

struct Repair {
  std::string comment;
  // Quoted for a shell.
  std::vector<std::string> commands;
  // Only the admin can say whether it is right, so it is commented out.
  bool needs_decision = false;
};

// `judged` is in the order of the resources. A finding whose remedy would not work gets another.
std::vector<Repair> PlanRepairs(const Forecast& forecast, std::span<Judged> judged);

// It ends with what the report does not cover.
Printout AsScript(std::span<const Repair> repairs, const Report& report);

}  // namespace clustermark
