// The integer types that other systems keep in a bitmap, and how members pass between them.
#pragma once

#include <optional>

#include "core/arithmetic.h"
#include "core/bitmap.h"

namespace rb::formats {

// Holds any value of a signed or an unsigned type.
using Value = Int128;

struct IntegerType {
  const char* name;
  int bits;
  bool is_signed;

  // Of the bitmap that holds such values. Negative ones are sign-extended to it.
  constexpr Width width() const { return bits == 64 ? Width::Bits64 : Width::Bits32; }

  constexpr size_t size() const { return bits / 8; }
  constexpr Value min() const { return is_signed ? -(Value{1} << (bits - 1)) : 0; }
  constexpr Value max() const { return min() + (Value{1} << bits) - 1; }

  constexpr Value value_of(Member member) const {
    return is_signed ? Value{to_signed(member, width())} : Value{member};
  }
  constexpr Member member_for(Value value) const {
    return static_cast<Member>(value) & max_member(width());
  }
};

constexpr IntegerType kUInt32{"UInt32", 32, false};
constexpr IntegerType kUInt64{"UInt64", 64, false};

// How SQL sees the members of a bitmap.
constexpr IntegerType sql_type(Width width) {
  return {type_name(width), width == Width::Bits64 ? 64 : 32, true};
}

// Tidy portable bytes, and what their members mean.
struct TypedBitmap {
  Blob portable;
  IntegerType type;

  Bitmap bitmap() const {
    Bitmap view(portable.bytes(), type.width());
    view.verified = true;
    return view;
  }
};

// A member of `bitmap`, read as `from`, that `to` cannot hold.
std::optional<Value> find_misfit(const Bitmap& bitmap, IntegerType from, IntegerType to);

const char* print_value(Value value);

// Members keep their bits between types that are equally long, and otherwise their values. One
// that cannot is an error.
void require_fit(const Bitmap& bitmap, IntegerType from, IntegerType to, const char* hint);

}  // namespace rb::formats
