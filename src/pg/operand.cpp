#include "pg/operand.h"

#include "pg/cache.h"
#include "pg/toast.h"
#include "pg/variable.h"

extern "C" {
#include <access/detoast.h>
}

namespace rb::pg {

namespace {

// An index descent, in terms of the bytes that could be copied in its time.
constexpr size_t kCostPerFetch = size_t{16} * 1024;

size_t size_of(varlena* value) { return toast_raw_datum_size(PointerGetDatum(value)) - VARHDRSZ; }

}  // namespace

bool can_read_parts(varlena* value) {
  if (!VARATT_IS_EXTERNAL_ONDISK(value)) return false;
  varatt_external pointer;
  VARATT_EXTERNAL_GET_POINTER(pointer, value);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-compare"  // inside the server's macro
  return !VARATT_EXTERNAL_IS_COMPRESSED(pointer);
#pragma GCC diagnostic pop
}

Bytes read_whole(varlena* value) {
  if (!can_read_parts(value)) return Operand::bytes_of(detoast_attr(value));
  const std::span bytes{static_cast<uint8_t*>(host::allocate(size_of(value))), size_of(value)};
  in_batches(bytes.size(), [=](size_t begin, size_t end) {
    read_toast(value, begin, bytes.subspan(begin, end - begin));
  });
  return bytes;
}

void Operand::fetch(void* operand, size_t offset, std::span<uint8_t> into) {
  auto* self = static_cast<Operand*>(operand);
  read_toast(self->value_, offset, into);
  self->cost_ += into.size() + kCostPerFetch;
}

void Operand::open_toasted(Lifetime lifetime, uint8_t* window) {
  if (const Bitmap* held = variable::read(value_, bitmap_.width)) {
    bitmap_ = *held;
    return;
  }
  if (lifetime == Lifetime::Call && VARATT_IS_EXTERNAL_ONDISK(value_)) {
    if (const Bitmap* kept = cache::use(value_, bitmap_.width)) {
      bitmap_ = *kept;
      return;
    }
    charged_ = true;
  }
  toasted_ = true;
  if (can_read_parts(value_)) {
    const size_t size = size_of(value_);
    if (!window) allocated_ = palloc(std::min(size, Source::kWindowSize));
    bitmap_.source = Source(size, fetch, this, window ? window : static_cast<uint8_t*>(allocated_));
  } else {
    varlena* whole = detoast_attr(value_);
    allocated_ = whole;
    bitmap_.source = Source(bytes_of(whole));
    cost_ = 2 * bitmap_.source.size();
  }
}

void Operand::close_toasted() {
  if (charged_) cache::charge(value_, bitmap_.width, cost_);
  if (allocated_) pfree(allocated_);
  bitmap_.source.release();
}

}  // namespace rb::pg
