// What server-free code needs from the program around it. The server's side is pg/host.cpp.
//
// Every function here may leave by longjmp, so no type in this project has a destructor. Memory
// that an error strands is the host's to reclaim.
#pragma once

#include <algorithm>
#include <cstddef>

namespace rb {

enum class Fault {
  DamagedValue,
  InvalidBytes,
  InvalidText,
  InvalidParameter,
  OutOfRange,
  TooLarge,
};

// Worded as PostgreSQL's are: a lower-case message, then detail and hint as sentences.
struct Failure {
  Fault fault;
  const char* message;
  const char* detail = nullptr;
  const char* hint = nullptr;
};

// Why bytes do not parse, as a sentence, or null if they do. Parsers return one instead of
// failing, so that the same bytes can be tried in another format.
using Problem = const char*;

namespace host {

// Blocks are aligned to 8 bytes. A block that grows keeps its owner and its first `used` bytes.
[[gnu::returns_nonnull]] void* allocate(size_t size);
[[gnu::returns_nonnull]] void* reallocate(void* block, size_t used, size_t size);
void release(void* block);

void check_interrupts();

[[gnu::format(printf, 1, 2)]] const char* format(const char* pattern, ...);
[[noreturn, gnu::cold]] void fail(const Failure& failure);

}  // namespace host

// Calls `step(begin, end)` on consecutive parts of [0, count), with a chance to cancel between.
template <class Step>
void in_batches(size_t count, Step step) {
  constexpr size_t kBatch = size_t{1} << 20;
  for (size_t begin = 0; begin < count; begin += kBatch) {
    if (begin != 0) host::check_interrupts();
    step(begin, std::min(count, begin + kBatch));
  }
}

}  // namespace rb
