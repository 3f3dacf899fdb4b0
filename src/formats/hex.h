// The text form that spells the bytes, as bytea does: \x3a30000000000000. The server's own hex
// routines take a byte at a time, and would be most of the cost of a dump or a text COPY.
#pragma once

#include "core/bitmap.h"

namespace rb::formats {

// `text` begins with \x and ends in a zero byte. White space may stand between bytes.
Blob parse_hex(const char* text, Width width);

// The first `size` bytes. The result ends in a zero byte, and is the host's memory.
char* print_hex(const Source& source, size_t size);

}  // namespace rb::formats
