// How a bitmap is stored. It reads only the directories.
#include "core/cursor.h"
#include "pg/rows.h"

namespace rb::pg {

SQL_FUNCTION(rb_describe, rb64_describe) {
  const Bitmap& bitmap = call.bitmap(0);
  uint64_t members = 0;
  uint64_t containers[3] = {};
  for (Cursor cursor(bitmap); !cursor.done(); cursor.next()) {
    members += cursor.cardinality();
    ++containers[static_cast<int>(cursor.kind())];
  }
  const auto count = [&](Kind kind) { return to_datum(containers[static_cast<int>(kind)]); };
  return make_row<5>(result_row_type(call),
                     {to_datum(members), to_datum(bitmap.source.size()), count(Kind::Array),
                      count(Kind::Bitset), count(Kind::Runs)});
}

}  // namespace rb::pg
