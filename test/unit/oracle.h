// A second opinion on portable bytes, from CRoaring's public API.
#pragma once

#include <optional>

#include "unit/sets.h"

namespace rb::test {

struct Reading {
  Set members;
  ByteString rewritten;
};

// Empty if CRoaring refuses the bytes or finds them invalid. Of a set with more than `most`
// members, none are listed.
std::optional<Reading> read_with_croaring(Bytes bytes, Width width, uint64_t most = UINT64_MAX);

}  // namespace rb::test
