// Bitmaps in the formats of other systems.
#include "formats/clickhouse.h"
#include "pg/call.h"

extern "C" {
#include <utils/builtins.h>
}

namespace rb::pg {

SQL_FUNCTION(rb_to_clickhouse, rb64_to_clickhouse) {
  const formats::IntegerType element =
      formats::clickhouse_element_type(TextDatumGetCString(call.fcinfo->args[1].value));
  const Bitmap& bitmap = call.bitmap(0);
  const std::optional<Blob> converted = convert(bitmap, formats::sql_type(call.width), element);
  return to_datum(
      write_clickhouse(converted ? Bitmap(converted->bytes(), element.width()) : bitmap, element));
}

}  // namespace rb::pg
