// The tests' side of core/host.h. An exception stands in for the server's longjmp.
#pragma once

#include <optional>
#include <string>

#include "core/host.h"

namespace rb::test {

// What host::fail() throws.
struct Raised {
  Fault fault;
  std::string message;
  std::string detail;
  std::string hint;
};

template <class Function>
std::optional<Raised> raised_by(Function function) {
  try {
    function();
  } catch (const Raised& raised) {
    return raised;
  }
  return {};
}

// Bytes that host::allocate() has handed out: now, and at most since release_all().
size_t live_bytes();
size_t peak_bytes();

// Frees every block, as the server does when it resets a context. It follows each unit test.
void release_all();

}  // namespace rb::test
