#include "toolkit/bundle.h"

#include "core/intake.h"

namespace rb {

namespace {

Bytes take_piece(Bytes& rest) {
  constexpr size_t kHeader = sizeof(uint32_t);
  if (rest.size() < kHeader || rest.size() - kHeader < load<uint32_t>(rest.data())) {
    fail_invalid_state("It is cut short.");
  }
  const Bytes piece = rest.subspan(kHeader, load<uint32_t>(rest.data()));
  rest = rest.subspan(kHeader + piece.size());
  return piece;
}

}  // namespace

Bundle::Bundle(Bytes bytes, Width width) : setting(take_piece(bytes)) {
  // More than any setting calls for. Empty pieces would otherwise take many times their size.
  constexpr size_t kMaxBitmaps = size_t{1} << 17;
  while (!bytes.empty()) {
    if (bitmaps.size() == kMaxBitmaps) fail_invalid_state("It holds too many bitmaps.");
    bitmaps.push(Bitmap(take_piece(bytes), width));
  }
}

void Bundle::require_count(size_t count) const {
  if (bitmaps.size() != count) {
    fail_invalid_state(host::format("It holds %zu bitmaps, not %zu.", bitmaps.size(), count));
  }
}

void Bundle::validate() const {
  for (const Bitmap& bitmap : bitmaps) {
    host::check_interrupts();
    const Inspection found = inspect(bitmap.source, bitmap.width);
    if (found.problem) fail_invalid_state(found.problem);
    if (!found.tidy || found.end != bitmap.source.size()) {
      fail_invalid_state("A bitmap in it is not as an aggregate writes one.");
    }
  }
}

void fail_invalid_state(Problem problem) {
  host::fail(
      {.fault = Fault::InvalidBytes, .message = "invalid aggregate state", .detail = problem});
}

}  // namespace rb
