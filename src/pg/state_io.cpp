// The text form of an aggregate state, in which Citus workers send theirs to the coordinator.
#include "formats/hex.h"
#include "formats/list.h"
#include "pg/call.h"
#include "pg/io.h"

namespace rb::pg {

SQL_FUNCTION(roaringbitmap_state_in, roaringbitmap64_state_in) {
  const char* text = DatumGetCString(call.fcinfo->args[0].value);
  if (text[0] != '\\' || text[1] != 'x') {
    formats::fail_invalid_text(call.width, "An aggregate state begins with \\x.");
  }
  const Blob bytes = formats::parse_hex(text, call.width);
  return to_datum(admit(Source(bytes.bytes()), call.width).value_or(bytes));
}

SQL_FUNCTION(roaringbitmap_state_out, roaringbitmap64_state_out) {
  const Source& source = call.bytes(0);
  return CStringGetDatum(formats::print_hex(source, source.size()));
}

}  // namespace rb::pg
