// Operations on containers. Results are in their smallest form and may be empty. They lie in
// `out`, which no argument may, or are one of the arguments.
#pragma once

#include "core/container.h"
#include "core/operation.h"

namespace rb {

Container combine(Op op, Container left, Container right, ContainerBuffer& out);

uint32_t count_common(Container left, Container right);

// Adds `distance` to each value, and drops those that leave 0 to 65535.
Container shift(Container container, int32_t distance, ContainerBuffer& out);

}  // namespace rb
