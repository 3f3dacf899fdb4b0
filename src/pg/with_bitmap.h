// Reading a datum for an index, a sort or the planner.
#pragma once

#include "pg/operand.h"

namespace rb::pg {

// Gives `work(bitmap)`, and leaves nothing behind. These callers go through many values in one
// memory context, where whatever the cache let go of would pile up.
template <class Work>
auto with_bitmap(Datum datum, Width width, Work work) {
  Operand operand(datum, width, Operand::Lifetime::Own);
  const auto result = work(operand.bitmap());
  operand.close();
  return result;
}

}  // namespace rb::pg
