#include "unit/host.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <unordered_map>

namespace rb {

namespace {

std::unordered_map<void*, size_t> block_sizes;
size_t live = 0;
size_t peak = 0;

void* remember(void* block, size_t size) {
  if (!block) std::abort();
  block_sizes[block] = size;
  live += size;
  peak = std::max(peak, live);
  return block;
}

void forget(void* block) {
  live -= block_sizes.at(block);
  block_sizes.erase(block);
}

// The server has a printf of its own, which lacks %td and more.
bool server_can_print(const char* pattern) {
  while ((pattern = std::strchr(pattern, '%'))) {
    pattern += 1 + std::strspn(pattern + 1, "0123456789.*+-lz");
    if (!std::strchr("%cdfgsuxX", *pattern++)) return false;
  }
  return true;
}

}  // namespace

void* host::allocate(size_t size) { return remember(std::malloc(size), size); }

void* host::reallocate(void* block, size_t used, size_t size) {
  forget(block);
  auto* grown = static_cast<char*>(remember(std::realloc(block, size), size));
  std::memset(grown + used, 0xa5, std::min<size_t>(size - used, 4096));  // only `used` is promised
  return grown;
}

void host::release(void* block) {
  forget(block);
  std::free(block);
}

void host::check_interrupts() {}

const char* host::format(const char* pattern, ...) {
  if (!server_can_print(pattern)) throw std::invalid_argument(pattern);
  va_list arguments;
  va_start(arguments, pattern);
  char* text = nullptr;
  const int length = vasprintf(&text, pattern, arguments);
  va_end(arguments);
  return static_cast<char*>(remember(text, length + 1));
}

void host::fail(const Failure& failure) {
  throw test::Raised{failure.fault, failure.message, failure.detail ? failure.detail : "",
                     failure.hint ? failure.hint : ""};
}

size_t test::live_bytes() { return live; }
size_t test::peak_bytes() { return peak; }

void test::release_all() {
  for (const auto& [block, size] : block_sizes) std::free(block);
  block_sizes = {};
  live = peak = 0;
}

}  // namespace rb
