// Works out what bytes are, once they have failed to be what the caller said.
#pragma once

#include "core/member.h"
#include "core/source.h"

namespace rb::formats {

// A hint that names the calls that would read the bytes, at `width` if they can; or null.
[[gnu::cold]] const char* suggest_import(const Source& source, Width width);

}  // namespace rb::formats
