// Include this before any other server header. The standard library has to come first, because
// port.h redefines names such as snprintf and qsort.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <new>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

extern "C" {
#include <postgres.h>

#include <fmgr.h>
#include <miscadmin.h>
#include <nodes/pg_list.h>
#include <utils/memutils.h>
}

namespace rb::pg {

// Runs `work` with `context` current. After an error, the server's own clean-up switches back.
template <class Work>
auto in_context(MemoryContext context, Work work) {
  MemoryContext before = MemoryContextSwitchTo(context);
  if constexpr (std::is_void_v<decltype(work())>) {
    work();
    MemoryContextSwitchTo(before);
  } else {
    auto result = work();
    MemoryContextSwitchTo(before);
    return result;
  }
}

// A list of pointers, for a range-based loop.
template <class T>
std::span<T* const> items_of(const List* list) {
  static_assert(sizeof(ListCell) == sizeof(T*));
  return {list ? reinterpret_cast<T**>(list->elements) : nullptr,
          static_cast<size_t>(list_length(list))};
}

template <class T, class... Arguments>
T* create(MemoryContext context, Arguments&&... arguments) {
  static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= MAXIMUM_ALIGNOF);
  return new (MemoryContextAlloc(context, sizeof(T))) T(std::forward<Arguments>(arguments)...);
}

}  // namespace rb::pg
