#include "yaml/writer.h"
#include <yaml.h>
#include <algorithm>
#include <cctype>
#include "yaml/scalar.h"

namespace clustermark {
namespace {

// Stricter than libyaml, which would leave `yes`, `0644` and `<<` bare.
bool MayBeBare(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) || std::string_view(" ./:=@_+-").contains(static_cast<char>(c));
  };
  return !text.empty() && (std::isalpha(static_cast<unsigned char>(text[0])) || text[0] == '/') &&
         std::ranges::all_of(text, is_plain) && !text.contains(": ") && !text.ends_with(':') &&
         !text.ends_with(' ') && !ResolvePlainScalar(text);
}

// It escapes all but ASCII, which covers the characters that YAML 1.1 takes for line breaks.
class Emitter {
 public:
  explicit Emitter(std::string& text) {
    if (!yaml_emitter_initialize(&emitter_)) throw std::bad_alloc();
    const auto append = [](void* to, unsigned char* bytes, std::size_t size) {
      static_cast<std::string*>(to)->append(reinterpret_cast<const char*>(bytes), size);
      return 1;
    };
    yaml_emitter_set_output(&emitter_, append, &text);
    yaml_emitter_set_width(&emitter_, -1);
  }
  Emitter(const Emitter&) = delete;
  Emitter& operator=(const Emitter&) = delete;
  ~Emitter() { yaml_emitter_delete(&emitter_); }

  void Document(const JsonTree& root) {
    Emit(yaml_stream_start_event_initialize, YAML_UTF8_ENCODING);
    Emit(yaml_document_start_event_initialize, nullptr, nullptr, nullptr, 1);
    Node(root);
    Emit(yaml_document_end_event_initialize, 1);
    Emit(yaml_stream_end_event_initialize);
  }

 private:
  void Emit(auto initialize, auto... arguments) {
    yaml_event_t event;
    if (!initialize(&event, arguments...) || !yaml_emitter_emit(&emitter_, &event)) {
      throw std::runtime_error("cannot write YAML");
    }
  }

  void Scalar(const std::string& text, bool bare) {
    Emit(yaml_scalar_event_initialize, nullptr, nullptr,
         reinterpret_cast<const yaml_char_t*>(text.data()), static_cast<int>(text.size()), 1, 1,
         bare ? YAML_PLAIN_SCALAR_STYLE : YAML_DOUBLE_QUOTED_SCALAR_STYLE);
  }

  void Node(const JsonTree& node) {
    if (const auto* map = node.get_ptr<const JsonTree::object_t*>()) {
      Emit(yaml_mapping_start_event_initialize, nullptr, nullptr, 1, YAML_BLOCK_MAPPING_STYLE);
      for (const auto& [key, member] : *map) {
        Scalar(key, MayBeBare(key));
        Node(member);
      }
      Emit(yaml_mapping_end_event_initialize);
    } else if (node.is_array()) {
      Emit(yaml_sequence_start_event_initialize, nullptr, nullptr, 1, YAML_BLOCK_SEQUENCE_STYLE);
      for (const JsonTree& item : node) Node(item);
      Emit(yaml_sequence_end_event_initialize);
    } else if (const auto* text = node.get_ptr<const std::string*>()) {
      Scalar(*text, MayBeBare(*text));
    } else {
      Scalar(node.dump(), true);
    }
  }

  yaml_emitter_t emitter_{};
};

}  // namespace

std::string ToYaml(const JsonTree& value) {
  std::string text;
  Emitter(text).Document(value);
  return text;
}

}  // namespace clustermark
