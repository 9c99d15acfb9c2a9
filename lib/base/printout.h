// Text for a terminal. Messages carry other people's text as it is, and this is where it is made
// harmless: the command line prints nothing else.
#pragma once

#include <fmt/color.h>
#include <fmt/format.h>
#include <iterator>
#include "base/text.h"

namespace clustermark {

class Printout {
 public:
  // For the output of a writer that escapes text itself, as those of JSON, YAML and XML do.
  static Printout Encoded(std::string text) {
    Printout printout;
    printout.text_ = std::move(text);
    return printout;
  }

  // Adds a part of a line.
  Printout& Add(std::string_view text, fmt::text_style style = {}) {
    fmt::format_to(std::back_inserter(text_), style, "{}", Printable(text));
    return *this;
  }

  // Adds the rest of a line. A line break in an argument is spelled out like any control character.
  template <typename... Args>
  Printout& Line(fmt::format_string<Args...> format, Args&&... args) {
    text_.append(Printable(fmt::format(format, std::forward<Args>(args)...))).push_back('\n');
    return *this;
  }

  Printout& operator+=(const Printout& more) {
    text_ += more.text_;
    return *this;
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace clustermark
