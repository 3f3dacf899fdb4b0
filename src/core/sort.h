// Sorting members: by radix, for comparisons cost several times as much.
#pragma once

#include <cstdint>
#include <span>

namespace rb {

void sort(std::span<uint32_t> members);
void sort(std::span<uint64_t> members);

}  // namespace rb
