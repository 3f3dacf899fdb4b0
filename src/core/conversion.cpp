#include "core/conversion.h"

#include <cstring>

#include "core/croaring.h"
#include "core/kernels.h"

namespace rb {

namespace {

uint32_t array_to_runs(Values values, Run* out) {
  uint32_t count = 0;
  uint32_t first = values[0];
  for (size_t i = 1; i < values.size(); ++i) {
    out[count] = Run::between(first, values[i - 1]);
    const bool ends = values[i] != values[i - 1] + 1;
    count += ends;
    first = ends ? uint32_t{values[i]} : first;
  }
  out[count] = Run::between(first, values.back());
  return count + 1;
}

// A run's two bounds are the places where a bit differs from the one before.
uint32_t bitset_to_runs(const Word* words, Run* out) {
  alignas(64) static ContainerBuffer changes;
  alignas(64) static Low bounds[kContainerSpan + kValueSlack];

  changes.words[0] = words[0] ^ (words[0] << 1);
  for (uint32_t i = 1; i < kBitsetWords; ++i) {
    changes.words[i] = words[i] ^ (words[i] << 1 | words[i - 1] >> 63);
  }
  uint32_t count = kernels->list_bits(changes.bitset, bounds);
  if (count % 2 != 0) bounds[count++] = 0;  // 65536, wrapped
  for (uint32_t i = 0; i < count; i += 2) out[i / 2] = Run::between(bounds[i], bounds[i + 1] - 1);
  return count / 2;
}

Container convert(Container container, Kind kind, ContainerBuffer& out) {
  switch (kind) {
    case Kind::Array:
      write_values(container, out.values);
      return Container::array({out.values, container.cardinality});
    case Kind::Bitset:
      write_bitset(container, out);
      return Container::bitset(out.bitset, container.cardinality);
    case Kind::Runs: break;
  }
  return Container::of_runs({out.runs, write_runs(container, out.runs)}, container.cardinality);
}

Container in_best_kind(Container container, uint32_t run_count, ContainerBuffer& out) {
  Kind best = kind_without_runs(container.cardinality);
  if (size_as_runs(run_count) < size_without_runs(container.cardinality)) best = Kind::Runs;
  if (best == container.kind) return container;
  if (container.empty()) return {};

  if (container.data == &out) {
    alignas(64) static ContainerBuffer copy;
    container.data = std::memcpy(&copy, container.data, container.size());
  }
  return convert(container, best, out);
}

}  // namespace

void write_values(Container container, Low* out) {
  switch (container.kind) {
    case Kind::Array: std::memcpy(out, container.data, container.size()); break;
    case Kind::Bitset: kernels->list_bits(container.words(), out); break;
    case Kind::Runs: kernels->list_run_values(container.runs(), out); break;
  }
}

Values list_values(Container container, Buffer<Low>& room) {
  if (container.kind == Kind::Array) return container.values();
  room.resize(container.cardinality + kValueSlack);
  write_values(container, room.data());
  return room.span().first(container.cardinality);
}

void write_bitset(Container container, ContainerBuffer& out) {
  if (container.kind == Kind::Bitset) {
    std::memcpy(out.words, container.data, kBitsetBytes);
  } else {
    std::memset(out.words, 0, kBitsetBytes);
    apply(Op::Or, container, out.words);
  }
}

uint32_t write_runs(Container container, Run* out) {
  if (container.kind == Kind::Array) return array_to_runs(container.values(), out);
  if (container.kind == Kind::Bitset) return bitset_to_runs(container.words(), out);
  std::memcpy(out, container.data, container.size());
  return container.run_count;
}

void apply(Op op, Container container, uint64_t* words) {
  auto* bitset = reinterpret_cast<Word*>(words);
  switch (container.kind) {
    case Kind::Array: kernels->apply_values(op, container.values(), words); break;
    case Kind::Bitset: kernels->combine_bitsets(op, bitset, container.words(), bitset); break;
    case Kind::Runs: croaring::apply_runs(op, container.runs(), words); break;
  }
}

Container smallest(Container container, ContainerBuffer& out) {
  if (container.kind == Kind::Bitset) return smallest_of_bitset(container.words(), out);
  if (container.kind == Kind::Runs) return in_best_kind(container, container.run_count, out);
  if (container.cardinality < 4) return container;  // no run could be smaller
  return in_best_kind(container, kernels->count_array_runs(container.values()), out);
}

Container smallest_of_bitset(const Word* words, ContainerBuffer& out) {
  const Census census = kernels->take_census(words);
  return in_best_kind(Container::bitset(words, census.values), census.runs, out);
}

}  // namespace rb
