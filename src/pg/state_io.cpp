// The text form of an aggregate state, in which Citus workers send theirs to the coordinator.
#include "formats/armor.h"
#include "pg/call.h"
#include "pg/io.h"

namespace rb::pg {

SQL_FUNCTION(roaringbitmap_state_in, roaringbitmap64_state_in) {
  const Blob bytes = formats::parse_armored(DatumGetCString(call.datum(0)));
  return to_datum(admit(Source(bytes.bytes()), call.width).value_or(bytes));
}

SQL_FUNCTION(roaringbitmap_state_out, roaringbitmap64_state_out) {
  return CStringGetDatum(formats::print_armored(call.bytes(0)));
}

}  // namespace rb::pg
