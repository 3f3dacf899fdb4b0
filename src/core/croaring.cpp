#include "core/croaring.h"

#include <roaring/containers/containers.h>

#include <cstring>

namespace rb::croaring {

using namespace roaring::internal;

namespace {

static_assert(sizeof(rle16_t) == sizeof(Run));

enum Side { Left, Right };

// CRoaring needs its input aligned, and stored bytes need not be.
template <class T>
T* aligned(const void* data, size_t size, Side side) {
  alignas(64) static uint8_t copies[2][kMaxRuns * sizeof(Run)];
  if (reinterpret_cast<uintptr_t>(data) % alignof(T) != 0) {
    data = std::memcpy(copies[side], data, size);
  }
  return static_cast<T*>(const_cast<void*>(data));
}

// Results are written to even addresses only.
uint16_t* plain(void* out) { return static_cast<uint16_t*>(out); }

array_container_t view(Values values, Side side) {
  array_container_t array{};
  array.cardinality = array.capacity = static_cast<int32_t>(values.size());
  array.array = aligned<uint16_t>(values.data(), values.size_bytes(), side);
  return array;
}

run_container_t view(Runs runs, Side side) {
  run_container_t container{};
  container.n_runs = container.capacity = static_cast<int32_t>(runs.size());
  container.runs = aligned<rle16_t>(runs.data(), runs.size_bytes(), side);
  return container;
}

// Runs `operation` into `out`, with a capacity that it will never want to grow.
template <class Other>
uint32_t to_array(void (*operation)(const array_container_t*, const Other*, array_container_t*),
                  Values values, const Other& other, Low* out) {
  const array_container_t array = view(values, Left);
  array_container_t result{};
  result.capacity = kMaxArrayValues;
  result.array = plain(out);
  operation(&array, &other, &result);
  return result.cardinality;
}

}  // namespace

uint32_t filter_by_array(Op op, Values values, Values other, Low* out) {
  return to_array(op == Op::And ? array_container_intersection : array_container_andnot, values,
                  view(other, Right), out);
}

uint32_t filter_by_runs(Op op, Values values, Runs runs, Low* out) {
  return to_array(op == Op::And ? array_run_container_intersection : array_run_container_andnot,
                  values, view(runs, Right), out);
}

uint32_t merge_arrays(Op op, Values left, Values right, Low* out) {
  return to_array(op == Op::Or ? array_container_union : array_container_xor, left,
                  view(right, Right), out);
}

uint32_t count_common_runs(Runs left, Runs right) {
  const run_container_t left_view = view(left, Left);
  const run_container_t right_view = view(right, Right);
  return run_container_intersection_cardinality(&left_view, &right_view);
}

Runs combine_runs(Op op, Runs left, Runs right, ContainerBuffer& out) {
  const run_container_t left_view = view(left, Left);
  const run_container_t right_view = view(right, Right);
  run_container_t result{};
  result.capacity = std::size(out.runs);
  result.runs = reinterpret_cast<rle16_t*>(out.runs);
  switch (op) {
    case Op::And: run_container_intersection(&left_view, &right_view, &result); break;
    case Op::Or: run_container_union(&left_view, &right_view, &result); break;
    case Op::Xor: run_container_xor(&left_view, &right_view, &result); break;
    case Op::AndNot: run_container_andnot(&left_view, &right_view, &result); break;
  }
  return {out.runs, static_cast<size_t>(result.n_runs)};
}

void apply_runs(Op op, Runs runs, uint64_t* words) {
  for (const Run run : runs) {
    if (op == Op::Or) {
      bitset_set_lenrange(words, run.first, run.extra);
    } else if (op == Op::Xor) {
      bitset_flip_range(words, run.first, run.last() + 1);
    } else {
      bitset_reset_range(words, run.first, run.last() + 1);
    }
  }
}

}  // namespace rb::croaring
