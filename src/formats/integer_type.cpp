#include "formats/integer_type.h"

#include <cinttypes>

#include "core/cursor.h"

namespace rb::formats {

std::optional<Value> find_misfit(const Bitmap& bitmap, IntegerType from, IntegerType to) {
  if (from.width() == Width::Bits32 && to.bits == 64 && to.min() <= from.min()) return {};
  for (Cursor cursor(bitmap); !cursor.done(); cursor.next()) {
    const Value base = from.value_of(member_of(cursor.key(), 0));
    if (base >= to.min() && base + UINT16_MAX <= to.max()) continue;

    const Container container = cursor.container();
    for (const uint32_t index : {0U, container.cardinality - 1}) {
      const Value value = base + value_at(container, index);
      if (value < to.min() || value > to.max()) return value;
    }
  }
  return {};
}

const char* print_value(Value value) {
  return host::format("%s%" PRIu64, value < 0 ? "-" : "",
                      static_cast<uint64_t>(value < 0 ? -value : value));
}

void require_fit(const Bitmap& bitmap, IntegerType from, IntegerType to, const char* hint) {
  if (from.bits == to.bits) return;
  const std::optional<Value> misfit = find_misfit(bitmap, from, to);
  if (!misfit) return;
  host::fail({.fault = Fault::OutOfRange,
              .message = host::format("member %s is out of range for type %s", print_value(*misfit),
                                      to.name),
              .detail = host::format("The type holds %s to %s.", print_value(to.min()),
                                     print_value(to.max())),
              .hint = hint});
}

}  // namespace rb::formats
