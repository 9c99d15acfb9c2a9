// Read-only JSON that is safe to walk whatever its shape. It hides simdjson.
//
//   JsonDocument document;
//   if (auto root = document.Parse(text)) name = (*root)["metadata"]["name"].Text();
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/result.h"

namespace clustermark {

// OpenShift's largest CRD nests about 25 deep. The limit keeps recursive code off the stack's end.
inline constexpr std::size_t kMaxDepth = 256;

// A value inside a JsonDocument, valid until that document parses again or dies. Asking for
// something that is not there gives a missing value, never an error.
class Json {
 public:
  enum class Type { kMissing, kNull, kBool, kNumber, kString, kArray, kObject };
  struct Member;

  Json() = default;

  Type type() const { return type_; }
  bool IsMissing() const { return type_ == Type::kMissing; }
  // Kubernetes treats an absent field and a null one alike.
  bool IsUnset() const { return type_ == Type::kMissing || type_ == Type::kNull; }
  bool IsString() const { return type_ == Type::kString; }
  bool IsArray() const { return type_ == Type::kArray; }
  bool IsObject() const { return type_ == Type::kObject; }
  bool IsTrue() const;

  // Empty for anything but a string.
  std::string_view Text() const;
  std::optional<std::int64_t> Integer() const;

  // Of duplicate keys the last wins, as in kubectl.
  Json operator[](std::string_view key) const;
  std::vector<Member> Members() const;
  std::optional<std::string_view> DuplicateKey() const;

  std::vector<Json> Items() const;
  std::vector<std::string> Strings() const;
  bool HasItem(std::string_view text) const;

  // Compact JSON text.
  std::string Dump() const;
  // For a message: a quoted string, a number, `a list`.
  std::string Describe() const;

 private:
  friend struct JsonElement;

  std::array<std::uintptr_t, 2> element_{};
  Type type_ = Type::kMissing;
};

struct Json::Member {
  std::string_view key;
  Json value;
};

// Owns parsed JSON. Parsing again reuses the buffers.
class JsonDocument {
 public:
  // Text with this much spare capacity is parsed without a copy.
  static constexpr std::size_t kPadding = 64;

  JsonDocument();
  JsonDocument(JsonDocument&&) noexcept;
  JsonDocument& operator=(JsonDocument&&) noexcept;
  ~JsonDocument();

  Result<Json> Parse(const std::string& text);
  // The last successful parse.
  Json root() const { return root_; }

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
  Json root_;
};

}  // namespace clustermark
