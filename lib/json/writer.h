// Writes JSON a piece at a time, for the few places where a JsonTree would cost too much: a log
// line, a list of findings, and a copy of a huge field.
#pragma once

#include "json/tree.h"

namespace clustermark {

// With its quotes. Invalid UTF-8 becomes U+FFFD, as it does in kubectl.
void AppendJsonString(std::string& json, std::string_view text);

class JsonWriter {
 public:
  explicit JsonWriter(bool indents) : indents_(indents) {}

  void BeginObject() { Begin('{', '}'); }
  void BeginArray() { Begin('[', ']'); }
  void End();
  JsonWriter& Key(std::string_view key);
  void String(std::string_view text) { AppendJsonString(StartValue(), text); }
  // Written on one line, in ASCII.
  void Value(const JsonTree& value) { StartValue() += DumpJson(value); }
  void Value(Json value) { StartValue() += value.Dump(); }
  std::string Take() { return std::move(text_); }

 private:
  void Begin(char opener, char closer);
  std::string& StartValue();
  void BreakLine();

  bool indents_;
  std::string text_;
  std::string closers_;
  bool is_first_ = true;
  bool follows_key_ = false;
};

}  // namespace clustermark
