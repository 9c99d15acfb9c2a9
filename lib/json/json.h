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
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"

namespace clustermark {

// OpenShift's largest CRD nests about 25 deep. The limit keeps recursive code off the stack's end.
inline constexpr std::size_t kMaxDepth = 256;

class Json;
struct JsonItems;

// Walks the items of a list.
class JsonIterator {
 public:
  using value_type = Json;
  using difference_type = std::ptrdiff_t;

  Json operator*() const;
  JsonIterator& operator++();
  JsonIterator operator++(int) { return std::exchange(*this, ++JsonIterator(*this)); }
  bool operator==(const JsonIterator&) const = default;

 private:
  friend class Json;

  std::array<std::uintptr_t, 2> position_{};
};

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
  // Also of a string that holds a number, as some APIs write them. Zero for anything else.
  double Quantity() const;

  // Of duplicate keys the last wins, as in kubectl.
  Json operator[](std::string_view key) const;
  // With `wanted`, only the members whose keys it accepts, which spares a copy of a huge map.
  std::vector<Member> Members(bool (*wanted)(std::string_view key) = nullptr) const;
  std::optional<std::string_view> DuplicateKey() const;

  // A view: a list of millions costs nothing until it is walked.
  JsonItems Items() const;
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

struct JsonItems : std::ranges::subrange<JsonIterator> {
  using subrange::subrange;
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
