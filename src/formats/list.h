// The text form that lists members: {1,2,-1}.
#pragma once

#include "core/bitmap.h"

namespace rb::formats {

// `text` ends in a zero byte.
Blob parse_list(const char* text, Width width);

// The result ends in a zero byte, and is the host's memory.
char* print_list(const Bitmap& bitmap);

}  // namespace rb::formats
