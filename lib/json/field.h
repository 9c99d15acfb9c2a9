// A JSON value together with the path that led to it, so that a finding or an edit can say where.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <ranges>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "json/json.h"

namespace clustermark {

class FieldPath {
 public:
  using Step = std::variant<std::string, std::size_t>;

  FieldPath operator/(std::string_view key) const;
  FieldPath operator/(std::size_t index) const;
  FieldPath operator/(const FieldPath& tail) const;
  bool operator==(const FieldPath&) const = default;

  std::vector<Step> Steps() const;
  // RFC 6901: `/metadata/labels/example.com~1role`.
  const std::string& Pointer() const { return pointer_; }
  // For people: `metadata.labels["example.com/role"]`, `disks[0].labels`.
  std::string ToString() const;
  // The pointer with `-` for every index, to recognise a list entry that has moved.
  std::string WithoutIndices() const;

 private:
  // One string instead of a list of steps, because every review builds dozens of paths.
  std::string pointer_;
  // Bit n is set where step n is a list index. Deeper indices are shown as keys.
  std::uint64_t index_steps_ = 0;
  std::size_t depth_ = 0;
};

struct Field {
  Json value;
  FieldPath path;

  Field operator[](std::string_view key) const { return {value[key], path / key}; }
  auto Items() const {
    return std::views::zip_transform(
        [path = path](Json item, std::size_t index) { return Field{item, path / index}; },
        value.Items(), std::views::iota(0UZ));
  }
  // Visits the fields at a dotted pattern, where `*` is every item of a list: `disks.*.labels`. A
  // last step that is absent still gives its (missing) field.
  void Select(std::string_view pattern, const std::function<void(const Field&)>& visit) const;
};

}  // namespace clustermark
