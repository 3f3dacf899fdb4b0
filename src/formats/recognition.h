// Works out what bytes or text are, once they have failed to be what the caller said.
#pragma once

#include <string_view>

#include "core/member.h"
#include "core/source.h"

namespace rb::formats {

// A hint that names the calls that would read the bytes, at `width` if they can; or null.
[[gnu::cold]] const char* suggest_import(const Source& source, Width width);

// A hint for text that is neither a list nor \x and hex digits.
[[gnu::cold]] const char* suggest_spelling(std::string_view text);

}  // namespace rb::formats
