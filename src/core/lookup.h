// Questions about one bitmap. Each reads its directories and two containers at most.
#pragma once

#include <optional>

#include "core/bitmap.h"

namespace rb {

bool is_empty(const Bitmap& bitmap);
uint64_t cardinality(const Bitmap& bitmap);
uint64_t count_in_range(const Bitmap& bitmap, Range range);
bool contains(const Bitmap& bitmap, Member member);

// How many members are below `member`, if it is one.
std::optional<uint64_t> index_of(const Bitmap& bitmap, Member member);

// The member that has `index` others below it.
std::optional<Member> member_at(const Bitmap& bitmap, uint64_t index);

std::optional<Member> largest_member(const Bitmap& bitmap);

}  // namespace rb
