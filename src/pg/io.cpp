// Text and binary input and output, and the casts.
#include "pg/io.h"

#include "core/few.h"
#include "core/intake.h"
#include "core/transform.h"
#include "formats/escaped.h"
#include "formats/foreign.h"
#include "formats/hex.h"
#include "formats/list.h"
#include "formats/recognition.h"
#include "pg/call.h"
#include "pg/settings.h"

extern "C" {
#include <lib/stringinfo.h>
}

namespace rb::pg {

std::optional<Blob> admit(const Source& source, Width width) {
  const Inspection found = inspect(source, width);
  const Problem problem = found.problem ? found.problem : formats::check_no_tail(source, found.end);
  if (problem) {
    host::fail({.fault = Fault::InvalidBytes,
                .message = host::format("invalid bytes for type %s", type_name(width)),
                .detail = problem,
                .hint = formats::suggest_import(source, width)});
  }
  if (found.tidy) return {};
  return tidy_copy(source, width);
}

namespace {

Blob copy_bytes(const Source& source, size_t size) {
  Blob copy(size);
  source.copy(0, size, copy.extend(size));
  return copy;
}

// `value` holds the bytes of `source`.
Datum admit_value(Datum value, const Source& source, Width width) {
  const std::optional<Blob> repaired = admit(source, width);
  return repaired ? to_datum(*repaired) : value;
}

// How much of a stored value goes out. What does must be fit to come back in, or a dump would not
// restore: so damage is an error now, and a tail that an old release stored is left out.
size_t size_to_send(const Bitmap& bitmap) {
  if (bitmap.verified || as_few(bitmap)) return bitmap.source.size();
  const Inspection found = inspect(bitmap.source, bitmap.width);
  if (found.problem) fail_damaged(found.problem);
  return found.end;
}

}  // namespace

SQL_FUNCTION(roaringbitmap_in, roaringbitmap64_in) {
  const char* text = DatumGetCString(call.datum(0));
  const bool is_hex = text[0] == '\\' && text[1] == 'x';
  if (!is_hex && !formats::is_escaped(text)) return to_datum(formats::parse_list(text, call.width));
  const Blob bytes = (is_hex ? formats::parse_hex : formats::parse_escaped)(text, call.width);
  return admit_value(to_datum(bytes), Source(bytes.bytes()), call.width);
}

SQL_FUNCTION(roaringbitmap_out, roaringbitmap64_out) {
  const Bitmap& bitmap = call.bitmap(0);
  return CStringGetDatum(prints_lists() ? formats::print_list(bitmap)
                                        : formats::print_hex(bitmap.source, size_to_send(bitmap)));
}

SQL_FUNCTION(roaringbitmap_recv, roaringbitmap64_recv) {
  auto* message = call.pointer<StringInfoData>(0);
  const Source source(Bytes(reinterpret_cast<const uint8_t*>(message->data), message->len)
                          .subspan(std::exchange(message->cursor, message->len)));
  const std::optional<Blob> repaired = admit(source, call.width);
  return to_datum(repaired ? *repaired : copy_bytes(source, source.size()));
}

SQL_FUNCTION(roaringbitmap_send, roaringbitmap64_send) {
  const Source& source = call.bytes(0);
  if (source.in_memory()) return to_datum(copy_bytes(source, size_to_send({source, call.width})));
  Blob copy = copy_bytes(source, source.size());
  copy.truncate(size_to_send(Bitmap(copy.bytes(), call.width)));
  return to_datum(copy);
}

// The argument is returned as it is, TOAST pointer and all, unless it is compressed: a table
// would store it so, and then lose partial reads.
SQL_FUNCTION(rb_from_bytea, rb64_from_bytea) {
  Datum value = call.datum(0);
  const Source& source = call.bytes(0);
  if (VARATT_IS_EXTENDED(DatumGetPointer(value)) && source.in_memory()) {
    value = to_datum(copy_bytes(source, source.size()));
  }
  return admit_value(value, source, call.width);
}

SQL_FUNCTION(rb64_to_roaringbitmap, rb64_from_roaringbitmap) {
  const Width other = call.width == Width::Bits64 ? Width::Bits32 : Width::Bits64;
  return to_datum(change_width(call.bitmap(0, other), call.width));
}

SQL_FUNCTION(rb_runoptimize, rb64_runoptimize) { return to_datum(optimize(call.bitmap(0))); }

}  // namespace rb::pg
