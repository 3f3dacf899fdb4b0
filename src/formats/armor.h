// Bytes as printable ASCII, four characters for three, for aggregate states that travel as text.
//
// It is as short as base64, but has no table and moves no bits between lanes, so that plain loops
// vectorize. Only this extension reads it.
#pragma once

#include "core/blob.h"
#include "core/source.h"

namespace rb::formats {

// The result ends in a zero byte, and is the host's memory.
char* print_armored(const Source& source);

// `text` ends in a zero byte. What the bytes mean is for the caller to validate.
Blob parse_armored(const char* text);

}  // namespace rb::formats
