// Nested set operations in one pass over their operands, with no bitmap for what lies between.
#pragma once

#include <string_view>

#include "core/bitmap.h"
#include "core/operation.h"

namespace rb {

constexpr size_t kMaxFormulaOperands = 8;

// The operators' SQL symbols, in the order of Op.
constexpr std::string_view kOpSymbols = "&|#-";

struct Formula {
  // In postfix, with the operands as consecutive letters: (a & b) | c is "ab&c|".
  std::string_view program;
  std::span<const Bitmap* const> operands;
};

bool is_formula(std::string_view program, size_t operands);

Blob evaluate(const Formula& formula);
uint64_t count(const Formula& formula);

}  // namespace rb
