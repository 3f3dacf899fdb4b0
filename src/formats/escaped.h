// bytea's escape form, which dumps made under bytea_output = escape hold: :0\000\000 and so on. The
// server's own parser cannot be cancelled.
#pragma once

#include "core/bitmap.h"

namespace rb::formats {

// `text` ends in a zero byte.
bool is_escaped(const char* text);
Blob parse_escaped(const char* text, Width width);

}  // namespace rb::formats
