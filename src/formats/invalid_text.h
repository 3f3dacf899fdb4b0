// The error that both text forms of a bitmap raise.
#pragma once

#include "core/host.h"
#include "core/member.h"

namespace rb::formats {

[[noreturn, gnu::cold]] inline void fail_invalid_text(Width width, const char* detail,
                                                      const char* hint = nullptr) {
  host::fail({.fault = Fault::InvalidText,
              .message = host::format("invalid input syntax for type %s", type_name(width)),
              .detail = detail,
              .hint = hint});
}

}  // namespace rb::formats
