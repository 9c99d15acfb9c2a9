#include "yaml/reader.h"

#include <algorithm>
#include <istream>
#include <streambuf>

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include "json/json.h"
#include "yaml/builder.h"

namespace clustermark {
namespace {

// What aliases may add beyond the file's own size. The API server takes no object above 3 MiB.
constexpr std::size_t kAliasAllowance = 16 << 20;

// yaml-cpp queues every token of a `[...]` or `{...}` that might be a key, up to 400 bytes for each
// indicator, before it gives the first event. Ending the input is the only way to stop it.
class MeteredInput final : public std::streambuf {
 public:
  explicit MeteredInput(std::string_view text) : rest_(text) {}

  void NoteProgress() { indicators_ = 0; }
  bool overflowed() const { return overflowed_; }

 protected:
  int_type underflow() override {
    constexpr std::size_t kMostIndicators = 400'000;
    overflowed_ = overflowed_ || indicators_ > kMostIndicators;
    if (rest_.empty() || overflowed_) return traits_type::eof();
    block_ = rest_.substr(0, 1 << 14);
    rest_.remove_prefix(block_.size());
    indicators_ += std::ranges::count_if(
        block_, [](char c) { return c == ',' || c == ':' || c == '[' || c == '{'; });
    setg(block_.data(), block_.data(), block_.data() + block_.size());
    return traits_type::to_int_type(block_.front());
  }

 private:
  std::string_view rest_;
  std::string block_;
  std::size_t indicators_ = 0;
  bool overflowed_ = false;
};

// yaml-cpp lets the end of the input close a quote, if a line break comes first. Without that line
// break it does not, so the text is parsed again with one more character after it.
bool EndsInsideQuotes(std::string_view text, const YAML::Mark& quote) {
  // Zero bytes are the other halves of UTF-16, which the syntax does not need.
  std::string tail;
  int line = 0;
  for (const char c : text) {
    if (line >= quote.line && c != '\0') tail += c;
    line += c == '\n' ? 1 : 0;
  }
  tail.erase(0, quote.column);
  if (!tail.starts_with('"') && !tail.starts_with('\'')) return false;
  MeteredInput input(tail.append("#"));
  std::istream stream(&input);
  YamlBuilder builder(0, [] {});
  try {
    YAML::Parser(stream).HandleNextDocument(builder);
  } catch (const YAML::Exception& error) {
    return error.msg == YAML::ErrorMsg::EOF_IN_SCALAR;
  }
  return false;
}

}  // namespace

ReadResult ConvertYaml(std::string_view text,
                       const std::function<ReadResult(const ConvertedYaml&)>& visit) {
  MeteredInput input(text);
  std::istream stream(&input);
  YamlBuilder builder(kAliasAllowance + text.size(), [&] { input.NoteProgress(); });
  const auto refuse = [&](const YAML::Mark& mark, const std::string& message) {
    return std::unexpected(ReadError{
        PositionOf(mark), input.overflowed()
                              ? "one [...] or {...} holds too much for YAML; save it as UTF-8 JSON"
                              : Printable(message)});
  };
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
      if (input.overflowed()) return refuse(YAML::Mark::null_mark(), "");
      if (const auto last = builder.trailing_text();
          last && !parser && EndsInsideQuotes(text, *last)) {
        return refuse(*last, "the quote is never closed");
      }
      if (auto visited = visit(builder.document()); !visited) return visited;
    }
  } catch (const YAML::DeepRecursion& error) {
    return refuse(error.mark, fmt::format("nested deeper than {} levels", kMaxDepth));
  } catch (const YAML::Exception& error) {
    return refuse(error.mark, error.msg);
  }
  return {};
}

}  // namespace clustermark
