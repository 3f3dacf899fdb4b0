// A container holds the low 16 bits of the members that share a key.
#pragma once

#include <span>

#include "core/buffer.h"
#include "core/bytes.h"

namespace rb {

constexpr uint32_t kContainerSpan = 65536;
constexpr uint32_t kMaxArrayValues = 4096;
constexpr uint32_t kMaxRuns = kContainerSpan / 2;
constexpr uint32_t kBitsetWords = 1024;
constexpr uint32_t kBitsetBytes = 8192;

using Low = Unaligned<uint16_t>;
using Word = Unaligned<uint64_t>;

struct Run {
  Low first;
  Low extra;  // the length less one

  static Run between(uint32_t first, uint32_t last) {
    return {static_cast<uint16_t>(first), static_cast<uint16_t>(last - first)};
  }
  uint32_t last() const { return uint32_t{first} + extra; }
};

using Values = std::span<const Low>;
using Runs = std::span<const Run>;

// Wide enough to leave a Container without padding, which would be copied in odd pieces.
enum class Kind : uint16_t { Array, Bitset, Runs };

// The portable format picks between array and bitset by cardinality alone.
constexpr Kind kind_without_runs(uint32_t cardinality) {
  return cardinality <= kMaxArrayValues ? Kind::Array : Kind::Bitset;
}

constexpr uint32_t size_without_runs(uint32_t cardinality) {
  return cardinality <= kMaxArrayValues ? 2 * cardinality : kBitsetBytes;
}

constexpr uint32_t size_as_runs(uint32_t run_count) { return 2 + 4 * run_count; }

// A view of bytes that someone else owns. Functions that take one rely on its being well formed,
// as defined by check_container().
struct Container {
  const void* data = nullptr;
  uint32_t cardinality = 0;
  uint16_t run_count = 0;
  Kind kind = Kind::Array;

  static Container array(Values values) {
    return {values.data(), static_cast<uint32_t>(values.size()), 0, Kind::Array};
  }
  static Container bitset(const Word* words, uint32_t cardinality) {
    return {words, cardinality, 0, Kind::Bitset};
  }
  static Container of_runs(Runs runs, uint32_t cardinality) {
    return {runs.data(), cardinality, static_cast<uint16_t>(runs.size()), Kind::Runs};
  }

  Values values() const { return {static_cast<const Low*>(data), cardinality}; }
  const Word* words() const { return static_cast<const Word*>(data); }
  Runs runs() const { return {static_cast<const Run*>(data), run_count}; }

  // Bytes at `data`, which leaves out a run container's count.
  uint32_t size() const {
    if (kind == Kind::Bitset) return kBitsetBytes;
    return kind == Kind::Array ? 2 * cardinality : 4 * uint32_t{run_count};
  }

  bool empty() const { return cardinality == 0; }
  bool full() const { return cardinality == kContainerSpan; }
};

// Room for any container in its smallest form, and for a vector store that overshoots it.
union ContainerBuffer {
  uint64_t words[kBitsetWords + 32];
  Word bitset[kBitsetWords];
  Low values[kMaxArrayValues + 128];
  Run runs[kBitsetBytes / sizeof(Run)];
};

// Array values ascend strictly, runs ascend without touching and end by 65535, and the
// cardinality is the true one.
Problem check_container(Container container);

uint32_t count_values(Runs runs);

bool contains(Container container, uint16_t value);

// How many values are at or below `value`.
uint32_t rank(Container container, uint16_t value);

// The value that has `index` others below it.
uint16_t value_at(Container container, uint32_t index);

}  // namespace rb
