// Bitmaps that are stored in their rows wait for memory longer than they are worked on: first for
// the directory, and then for a container.
#pragma once

#include <utility>

#include "core/bytes.h"
#include "pg/server.h"

namespace rb::pg {

// Rows lie down a page at about even steps, so a scan's next value can be fetched during this one.
class ReadAhead {
 public:
  void expect_more_like(Bytes value) {
    const auto address = reinterpret_cast<uintptr_t>(value.data());
    const uintptr_t step = std::exchange(last_, address) - address;
    if (step == 0) return;
    const size_t size = std::min(value.size(), kMaxFetched);
    if (step <= BLCKSZ / 2) {
      step_ = step;
    } else {
      fetch(address, size);
    }
    fetch(address - step_ - kLine, size + kLine);  // with the row's header
  }

 private:
  static constexpr size_t kLine = 64;
  static constexpr size_t kMaxFetched = 1024;

  static void fetch(uintptr_t address, size_t size) {
    for (uintptr_t line = address & -kLine; line < address + size; line += kLine) {
      prefetch(reinterpret_cast<const void*>(line));  // NOLINT(performance-no-int-to-ptr)
    }
  }

  uintptr_t last_ = 0;
  uintptr_t step_ = 0;
};

}  // namespace rb::pg
