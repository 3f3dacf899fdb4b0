#include "core/container_algebra.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/conversion.h"
#include "core/croaring.h"
#include "core/kernels.h"
#include "core/search.h"

namespace rb {

namespace {

// For an operand that has to change its kind. The server runs one thread.
alignas(64) ContainerBuffer converted;

// Past this many runs, the merge's unpredictable branches cost more than filling a bitset.
constexpr uint32_t kMaxRunsToMerge = 512;

// std::swap() would go through memory, and stall on reading as one what was stored in parts.
void exchange(Container& left, Container& right) {
  std::swap(left.data, right.data);
  std::swap(left.cardinality, right.cardinality);
  std::swap(left.run_count, right.run_count);
  std::swap(left.kind, right.kind);
}

uint32_t run_bound(Container container) {
  return container.kind == Kind::Runs ? container.run_count : container.cardinality;
}

const Word* as_bitset(Container container, ContainerBuffer& room) {
  if (container.kind == Kind::Bitset) return container.words();
  write_bitset(container, room);
  return room.bitset;
}

Runs as_runs(Container container) {
  if (container.kind == Kind::Runs) return container.runs();
  return {converted.runs, write_runs(container, converted.runs)};
}

// The part of an array that is inside `other` (And) or outside it (AndNot).
uint32_t filter(Op op, Values values, Container other, Low* out) {
  switch (other.kind) {
    case Kind::Array: return kernels->filter_by_array(op, values, other.values(), out);
    case Kind::Bitset: return kernels->filter_by_bitset(op, values, other.words(), out);
    case Kind::Runs: break;
  }
  return kernels->filter_by_runs(op, values, other.runs(), out);
}

// Many values, which lie in long stretches between a few, combined with those. Not for And.
uint32_t splice(Op op, Values many, Values few, Low* out) {
  Low* next = out;
  for (const uint16_t value : few) {
    const size_t below = count_leading(many, [=](uint16_t other) { return other < value; });
    const bool twin = below < many.size() && many[below] == value;
    next = std::copy_n(many.data(), below, next);
    if (twin ? keeps_common(op) : keeps_right(op)) *next++ = value;
    many = many.subspan(below + twin);
  }
  return std::copy_n(many.data(), many.size(), next) - out;
}

// Nothing unless an array is sure to hold the result. For Or and Xor, `left` is the smaller.
std::optional<uint32_t> combine_as_array(Op op, Container left, Container right, Low* out) {
  if (left.kind != Kind::Array) return {};
  const auto dwarfs = [](Container many, Container few) {
    return few.kind == Kind::Array && few.cardinality <= 1 + many.cardinality / 64;
  };
  if (op == Op::AndNot && dwarfs(left, right))
    return splice(op, left.values(), right.values(), out);
  if (!keeps_right(op)) return filter(op, left.values(), right, out);
  if (right.kind != Kind::Array || left.cardinality + right.cardinality > kMaxArrayValues)
    return {};
  if (dwarfs(right, left)) return splice(op, right.values(), left.values(), out);
  return kernels->merge_arrays(op, left.values(), right.values(), out);
}

Container combine_as_bitsets(Op op, Container left, Container right, ContainerBuffer& out) {
  if (op == Op::And || right.kind == Kind::Bitset) {
    kernels->combine_bitsets(op, as_bitset(left, out), as_bitset(right, converted), out.bitset);
  } else {
    write_bitset(left, out);
    apply(op, right, out.words);
  }
  return smallest_of_bitset(out.bitset, out);
}

Container combine_as_runs(Op op, Container left, Container right, ContainerBuffer& out) {
  const Runs runs = croaring::combine_runs(op, as_runs(left), as_runs(right), out);
  return smallest(Container::of_runs(runs, count_values(runs)), out);
}

Container shift_array(Values values, int32_t distance, ContainerBuffer& out) {
  const auto landing_before = [=](int32_t bound) {
    return count_leading(values, [=](int32_t value) { return value + distance < bound; });
  };
  const size_t begin = landing_before(0);
  const size_t count = landing_before(kContainerSpan) - begin;
  for (size_t i = 0; i < count; ++i) out.values[i] = values[begin + i] + distance;
  return smallest(Container::array({out.values, count}), out);
}

Container shift_runs(Runs runs, int32_t distance, ContainerBuffer& out) {
  Run* next = out.runs;
  for (const Run run : runs) {
    const int32_t first = std::max(run.first + distance, 0);
    const int32_t last = std::min(static_cast<int32_t>(run.last()) + distance, UINT16_MAX);
    if (first <= last) *next++ = Run::between(first, last);
  }
  const Runs kept{out.runs, next};
  return smallest(Container::of_runs(kept, count_values(kept)), out);
}

Container shift_bitset(const Word* words, int32_t distance, ContainerBuffer& out) {
  const int32_t whole_words = distance >> 6;
  const int32_t bits = distance & 63;
  const auto word = [=](uint32_t index) -> uint64_t {
    return index < kBitsetWords ? words[index].value : 0;
  };
  for (uint32_t i = 0; i < kBitsetWords; ++i) {
    out.words[i] = word(i - whole_words) << bits | word(i - whole_words - 1) >> 1 >> (63 - bits);
  }
  return smallest_of_bitset(out.bitset, out);
}

}  // namespace

Container combine(Op op, Container left, Container right, ContainerBuffer& out) {
  if (left.empty()) return keeps_right(op) ? smallest(right, out) : left;
  if (right.empty()) return keeps_left(op) ? smallest(left, out) : right;
  if (op != Op::AndNot && left.cardinality > right.cardinality) exchange(left, right);
  if (right.full() && op != Op::Xor) {
    return op == Op::AndNot ? Container{} : smallest(op == Op::And ? left : right, out);
  }

  if (op == Op::And && left.kind != Kind::Array) exchange(left, right);
  if (const std::optional<uint32_t> count = combine_as_array(op, left, right, out.values)) {
    return smallest(Container::array({out.values, *count}), out);
  }
  if (run_bound(left) + run_bound(right) <= kMaxRunsToMerge) {
    return combine_as_runs(op, left, right, out);
  }
  // A bitset is copied faster than an array is scattered, so it should be the one to start from.
  if (op != Op::AndNot && left.kind != Kind::Bitset) exchange(left, right);
  return combine_as_bitsets(op, left, right, out);
}

uint32_t count_common(Container left, Container right) {
  if (left.cardinality > right.cardinality) exchange(left, right);
  if (left.empty() || right.full()) return left.cardinality;
  if (left.cardinality == 1) return contains(right, value_at(left, 0));

  if (left.kind != Kind::Array && right.kind == Kind::Array) exchange(left, right);
  if (left.kind == Kind::Array) {
    if (right.kind == Kind::Bitset) return kernels->count_in_bitset(left.values(), right.words());
    return filter(Op::And, left.values(), right, converted.values);
  }
  if (left.kind == Kind::Runs && right.kind == Kind::Runs) {
    return kernels->count_common_runs(left.runs(), right.runs());
  }
  return kernels->count_common_bits(as_bitset(left, converted), as_bitset(right, converted));
}

Container shift(Container container, int32_t distance, ContainerBuffer& out) {
  // Another writer may have stored more runs than `out` holds.
  if (container.kind == Kind::Runs) container = smallest(container, converted);
  switch (container.kind) {
    case Kind::Array: return shift_array(container.values(), distance, out);
    case Kind::Bitset: return shift_bitset(container.words(), distance, out);
    case Kind::Runs: break;
  }
  return shift_runs(container.runs(), distance, out);
}

}  // namespace rb
