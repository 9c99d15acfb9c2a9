// Owns what a C library hands out, and frees it with that library's function.
#pragma once

#include <memory>

namespace clustermark {

template <auto Free>
struct FreeWith {
  void operator()(auto* pointer) const { Free(pointer); }
};

template <typename T, auto Free>
using Owned = std::unique_ptr<T, FreeWith<Free>>;

}  // namespace clustermark
