// Builds one document's JSON from yaml-cpp's events: scalar types, anchors and merge keys.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include <yaml-cpp/emitterstyle.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/mark.h>

#include "yaml/reader.h"

namespace clustermark {

// Refuses a document by throwing YAML::ParserException, the only way to stop the parser.
class YamlBuilder final : public YAML::EventHandler {
 public:
  // `on_node` is called for each node, as a sign of the parser's progress.
  YamlBuilder(std::size_t alias_budget, std::function<void()> on_node);

  const ConvertedYaml& document() const { return document_; }
  // Where the last node started, if that node was quoted or block text.
  std::optional<YAML::Mark> trailing_text() const { return trailing_text_; }

  void OnDocumentStart(const YAML::Mark& mark) override;
  void OnDocumentEnd() override;
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override;
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override;
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override;
  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override;
  void OnSequenceEnd() override { Close(']'); }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override;
  void OnMapEnd() override { Close('}'); }

 private:
  // A map or list that is still open.
  struct Frame {
    bool is_map;
    YAML::anchor_t anchor;
    std::size_t start;
    bool is_block_map = false;
    bool wants_key = true;
    int key_position = -1;
    // Set while the value of a `<<` key is read.
    std::optional<YAML::Mark> merge;
  };

  bool WantsKey() const;
  std::size_t BeginNode(const YAML::Mark& mark);
  void EndNode(const YAML::Mark& mark, YAML::anchor_t anchor, std::size_t start);
  void Open(const YAML::Mark& mark, YAML::anchor_t anchor, bool is_map);
  void Close(char bracket);
  void Merge(const YAML::Mark& mark, std::size_t start);
  void ChargeAliasBudget(const YAML::Mark& mark, std::size_t size);

  std::size_t alias_budget_;
  std::function<void()> on_node_;
  ConvertedYaml document_;
  std::vector<Frame> open_;
  std::unordered_map<YAML::anchor_t, std::string> anchors_;
  // How many characters came before the last document.
  int start_ = -1;
  std::optional<YAML::Mark> trailing_text_;
};

Position PositionOf(const YAML::Mark& mark);

}  // namespace clustermark
