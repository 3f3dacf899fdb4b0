// Containers from one kind to another.
#pragma once

#include "core/container.h"
#include "core/operation.h"

namespace rb {

// How many elements past the last value write_values() may overwrite.
constexpr uint32_t kValueSlack = 128;

void write_values(Container container, Low* out);

// All values, ascending: an array's own, or else written to `room`.
Values list_values(Container container, Buffer<Low>& room);

void write_bitset(Container container, ContainerBuffer& out);

// Returns how many runs it wrote.
uint32_t write_runs(Container container, Run* out);

// Sets (Or), flips (Xor) or clears (AndNot) the bit of each value. An array may be unsorted.
void apply(Op op, Container container, uint64_t* words);

// The same values in the kind that takes the fewest bytes; a tie goes to array or bitset. The
// result is the argument or lies in `out`, and the argument may lie in `out` too. An array may
// have any length.
Container smallest(Container container, ContainerBuffer& out);

// The same, for words whose cardinality is not known yet.
Container smallest_of_bitset(const Word* words, ContainerBuffer& out);

}  // namespace rb
