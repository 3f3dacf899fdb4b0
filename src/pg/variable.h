// A PL/pgSQL loop of `bitmap := bitmap | more` would copy the whole bitmap twice in each turn. So
// such a call returns an expanded object, which the variable takes over, and to which the next
// call only adds a note. It is worked out when it is read.
#pragma once

#include "core/operation.h"
#include "pg/call.h"

namespace rb::pg::variable {

// A smaller value is copied faster than an object is made.
constexpr size_t kMinSize = size_t{8} * 1024;

size_t size_if_variable(const Call& call, int number);

// The size of argument `number`, if it seems to be a variable that is worth the trouble; else 0.
inline size_t weight(const Call& call, int number) {
  const auto* value = call.pointer<varlena>(number);
  if (VARATT_IS_1B(value) ? !VARATT_IS_EXTERNAL(value) : VARSIZE(value) < kMinSize) return 0;
  const size_t size = size_if_variable(call, number);
  return size >= kMinSize ? size : 0;
}

// That argument, combined with `change`. `op` is not And.
Datum edit(Call& call, int number, Op op, const Bitmap& change);

// Null unless edit() made `value`. The bitmap lasts as long as the value.
const Bitmap* read(varlena* value, Width width);

}  // namespace rb::pg::variable
