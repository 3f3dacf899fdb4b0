#include "core/container.h"

#include <algorithm>
#include <bit>

#include "core/kernels.h"
#include "core/search.h"

namespace rb {

namespace {

Problem check_runs(Runs runs) {
  if (runs.empty()) return "A run container has no runs.";
  if (runs.size() > 1 && !kernels->are_apart(runs)) {
    return "The runs of a container touch or are out of order.";
  }
  if (runs.back().last() >= kContainerSpan) return "A run goes past the end of its container.";
  return nullptr;
}

// How many runs begin at or below `value`.
size_t runs_begun(Runs runs, uint16_t value) {
  return count_leading(runs, [=](Run run) { return run.first <= value; });
}

size_t values_up_to(Values values, uint16_t value) {
  return count_leading(values, [=](uint16_t other) { return other <= value; });
}

uint16_t bit_at(const Word* words, uint32_t index) {
  // Long steps first: the kernel counts many words at once.
  uint32_t position = 0;
  for (const uint32_t step : {64U, 8U, 1U}) {
    for (uint32_t count = 0; (count = kernels->count_bits(words + position, step)) <= index;) {
      index -= count;
      position += step;
    }
  }
  uint64_t word = words[position];
  for (; index > 0; --index) word &= word - 1;
  return 64 * position + std::countr_zero(word);
}

}  // namespace

Problem check_container(Container container) {
  uint32_t found = 0;
  switch (container.kind) {
    case Kind::Array:
      if (is_ascending(container.values())) return nullptr;
      return "The members of an array container are repeated or out of order.";
    case Kind::Bitset: found = kernels->count_bits(container.words(), kBitsetWords); break;
    case Kind::Runs:
      if (const Problem problem = check_runs(container.runs())) return problem;
      found = count_values(container.runs());
      break;
  }
  if (found == container.cardinality) return nullptr;
  return "A container does not hold the number of members that the header states.";
}

uint32_t count_values(Runs runs) {
  return runs.size() == 1 ? runs[0].extra + 1U : kernels->count_run_values(runs);
}

bool contains(Container container, uint16_t value) {
  if (container.kind == Kind::Bitset) return (container.words()[value / 64] >> (value % 64)) & 1;
  if (container.kind == Kind::Array) {
    const size_t count = values_up_to(container.values(), value);
    return count > 0 && container.values()[count - 1] == value;
  }
  const size_t begun = runs_begun(container.runs(), value);
  return begun > 0 && container.runs()[begun - 1].last() >= value;
}

uint32_t rank(Container container, uint16_t value) {
  if (container.kind == Kind::Array) return values_up_to(container.values(), value);
  if (container.kind == Kind::Bitset) {
    const uint64_t last_word = container.words()[value / 64];
    return kernels->count_bits(container.words(), value / 64) +
           std::popcount(last_word << (63 - value % 64));
  }
  const Runs begun = container.runs().first(runs_begun(container.runs(), value));
  if (begun.empty()) return 0;
  return count_values(begun) - (std::max<uint32_t>(begun.back().last(), value) - value);
}

uint16_t value_at(Container container, uint32_t index) {
  if (container.kind == Kind::Array) return container.values()[index];
  if (container.kind == Kind::Bitset) return bit_at(container.words(), index);
  const Run* run = container.runs().data();
  for (; index > run->extra; ++run) index -= run->extra + 1;
  return run->first + index;
}

}  // namespace rb
