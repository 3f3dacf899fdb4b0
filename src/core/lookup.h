// Questions about one bitmap. Each reads its directories and two containers at most.
#pragma once

#include <optional>

#include "core/bitmap.h"
#include "core/few.h"

namespace rb {

bool is_empty(const Bitmap& bitmap);
uint64_t cardinality(const Bitmap& bitmap);
uint64_t count_in_range(const Bitmap& bitmap, Range range);

bool contains_by_cursor(const Bitmap& bitmap, Member member);

// Inline, for on a row of few members the calls would cost more than the work.
inline bool contains(const Bitmap& bitmap, Member member) {
  const Low low = low_of(member);
  const FewPair few{peek_few(bitmap), {key_of(member), {&low, 1}}};
  return few ? few.matches != 0 : contains_by_cursor(bitmap, member);
}

// How many members are below `member`, if it is one.
std::optional<uint64_t> index_of(const Bitmap& bitmap, Member member);

// The member that has `index` others below it.
std::optional<Member> member_at(const Bitmap& bitmap, uint64_t index);

std::optional<Member> largest_member(const Bitmap& bitmap);

}  // namespace rb
