// Members, and the keys that group them. Both widths use the same 64-bit types.
#pragma once

#include <cstdint>
#include <limits>

namespace rb {

enum class Width : uint8_t { Bits32, Bits64 };

// Unsigned, as members are ordered. SQL sees the same bits as a signed number.
using Member = uint64_t;

// All but the low 16 bits of a member.
using Key = uint64_t;

// Follows every real key, so that a sequence at its end needs no special case in a merge.
constexpr Key kEndKey = std::numeric_limits<Key>::max();

constexpr Key key_of(Member member) { return member >> 16; }
constexpr uint16_t low_of(Member member) { return static_cast<uint16_t>(member); }
constexpr Member member_of(Key key, uint16_t low) { return key << 16 | low; }

constexpr Member max_member(Width width) {
  return width == Width::Bits64 ? UINT64_MAX : UINT32_MAX;
}

constexpr int64_t to_signed(Member member, Width width) {
  return width == Width::Bits64 ? static_cast<int64_t>(member) : static_cast<int32_t>(member);
}

constexpr Member from_signed(int64_t value, Width width) {
  return static_cast<Member>(value) & max_member(width);
}

constexpr const char* type_name(Width width) {
  return width == Width::Bits64 ? "roaringbitmap64" : "roaringbitmap";
}

// How the names of the width's SQL functions begin.
constexpr const char* prefix(Width width) { return width == Width::Bits64 ? "rb64" : "rb"; }

// Calls `function` with a zero of the unsigned type that is as wide as a member.
template <class Function>
decltype(auto) with_member_type(Width width, Function function) {
  return width == Width::Bits64 ? function(uint64_t{}) : function(uint32_t{});
}

// Includes both ends, so that it can reach the largest member.
struct Range {
  Member first;
  Member last;

  constexpr bool empty() const { return first > last; }
};

constexpr Range kEmptyRange{1, 0};

}  // namespace rb
