// Bitmaps in the formats of other systems.
#include "formats/foreign.h"
#include "pg/call.h"

namespace rb::pg {

namespace {

using formats::Family;

const formats::Format& named_format(const Call& call, Family family) {
  return find_format(family, call.text(1), call.width);
}

Datum import_argument(Call& call, Family family) {
  const formats::Format& format = named_format(call, family);
  return to_datum(import_bitmap(format, call.bytes(0), call.width));
}

Datum export_argument(Call& call, Family family) {
  const formats::Format& format = named_format(call, family);
  return to_datum(export_bitmap(format, call.bitmap(0)));
}

}  // namespace

SQL_FUNCTION(rb_import, rb64_import) { return import_argument(call, Family::Named); }
SQL_FUNCTION(rb_export, rb64_export) { return export_argument(call, Family::Named); }

SQL_FUNCTION(rb_from_clickhouse, rb64_from_clickhouse) {
  return import_argument(call, Family::ClickHouse);
}

SQL_FUNCTION(rb_to_clickhouse, rb64_to_clickhouse) {
  return export_argument(call, Family::ClickHouse);
}

}  // namespace rb::pg
