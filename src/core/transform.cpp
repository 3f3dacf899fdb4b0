#include "core/transform.h"

#include <cinttypes>

#include "core/container_algebra.h"
#include "core/conversion.h"
#include "core/few.h"
#include "core/measure.h"
#include "core/writer.h"

namespace rb {

namespace {

[[noreturn, gnu::cold]] void fail_out_of_range(int64_t member, const char* type) {
  host::fail(
      {.fault = Fault::OutOfRange,
       .message = host::format("member %" PRId64 " is out of range for type %s", member, type)});
}

template <class Out>
void write_shifted(const Bitmap& bitmap, Distance distance, Out& writer) {
  const auto key_distance = static_cast<int64_t>(distance >> 16);
  const auto low_distance = static_cast<int32_t>(distance & UINT16_MAX);
  const Key last_key = key_of(max_member(bitmap.width));

  const auto append = [&](Key key, Container container) {
    if (key <= last_key) writer.append(key, container);  // below zero wraps far above
  };

  // Each container lands on two keys. Its upper part waits for the next one's lower part.
  alignas(64) static ContainerBuffer lower_room, upper_room, joined_room;
  Container upper;
  Key upper_key = 0;

  Cursor cursor(bitmap);
  if (key_distance < 0) cursor.seek(-key_distance - 1);
  for (; !cursor.done(); cursor.next()) {
    const Key key = cursor.key() + key_distance;
    if (key + 1 > last_key + 1) break;
    const Container container = cursor.container();
    if (low_distance == 0) {
      append(key, container);
      continue;
    }
    Container lower = shift(container, low_distance, lower_room);
    if (key == upper_key) {
      lower = combine(Op::Or, upper, lower, joined_room);
    } else {
      append(upper_key, upper);
    }
    append(key, lower);
    upper = shift(container, low_distance - static_cast<int32_t>(kContainerSpan), upper_room);
    upper_key = key + 1;
  }
  append(upper_key, upper);
}

}  // namespace

Blob shift(const Bitmap& bitmap, Distance distance) {
  const size_t size = bitmap.source.size();
  return build_within_limit(bitmap.width, {.expected = size, .most = most_bytes_from(size)},
                            [&](auto& out) { write_shifted(bitmap, distance, out); });
}

Blob copy_of(const Bitmap& bitmap) {
  if (const Few few = as_few(bitmap)) return bitmap_of(few.key, few.container(), bitmap.width);
  Writer writer(bitmap.width, bitmap.source.size());
  Cursor cursor(bitmap);
  writer.expect_directory_of(cursor);
  writer.append_until(cursor, kEndKey);
  return writer.finish();
}

Blob optimize(const Bitmap& bitmap) {
  alignas(64) static ContainerBuffer room;
  if (const Few few = as_few(bitmap)) {
    return bitmap_of(few.key, smallest(few.container(), room), bitmap.width);
  }
  Writer writer(bitmap.width, bitmap.source.size());
  Cursor cursor(bitmap);
  writer.expect_directory_of(cursor);
  for (; !cursor.done(); cursor.next()) {
    writer.append(cursor.key(), smallest(cursor.container(), room));
  }
  return writer.finish();
}

Blob change_width(const Bitmap& bitmap, Width width) {
  Writer writer(width, bitmap.source.size() + 32);
  for (Cursor cursor(bitmap); !cursor.done(); cursor.next()) {
    const Container container = cursor.container();
    const int64_t base = to_signed(member_of(cursor.key(), 0), bitmap.width);
    if (to_signed(base, width) != base) {
      fail_out_of_range(base + value_at(container, 0), type_name(width));
    }
    writer.append(key_of(from_signed(base, width)), container);
  }
  return writer.finish();
}

}  // namespace rb
