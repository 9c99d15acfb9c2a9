// Takes the expressions out of an ACM policy's or an OpenShift Template's text, so that the rest
// can be judged. Nothing is run: an expression is known only by what it refers to.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>
#include "json/tree.h"

namespace clustermark {

// Stands for a value that cannot be known.
inline constexpr std::string_view kComputed = "(computed)";
// Stands for one of the cluster's own facts, such as its region, which is right by its origin.
inline constexpr std::string_view kLookedUp = "(looked-up)";

class TemplateMask {
 public:
  // An expression that refers to infrastructureName becomes `id`.
  explicit TemplateMask(std::string_view id) : id_(id) {}

  // For YAML with `{{ }}` in it. Each line stays where it is.
  std::string OfText(std::string_view text);
  // For an object with expressions in its strings. `${NAME}` is one if it `has_parameters`.
  JsonTree OfObject(Json value, bool has_parameters);

  // After OfText, in order: the lines that decide which other lines there are, or that add some.
  std::vector<std::uint32_t> structural_lines;
  bool adds_lines = false;

 private:
  enum class Meaning { kNothing, kControl, kId, kFact, kUnknown };

  Meaning Read(std::string_view action);
  Meaning ValueOf(std::string_view expression) const;
  std::string_view StandIn(Meaning meaning) const;
  std::string OfString(std::string_view text, bool has_parameters);

  std::string_view id_;
  std::map<std::string, Meaning, std::less<>> variables_;
};

}  // namespace clustermark
