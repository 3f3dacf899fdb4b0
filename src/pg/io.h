// The door through which portable bytes enter as a value.
#pragma once

#include "pg/operand.h"

namespace rb::pg {

// Validates `source`, which must hold one bitmap and nothing else. Gives a repaired copy, or
// nothing where the bytes can be stored as they are.
std::optional<Blob> admit(const Source& source, Width width);

}  // namespace rb::pg
