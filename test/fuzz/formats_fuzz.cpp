// Bytes from outside: the portable format at both widths, and every foreign format.
//
// Input: the format's number, width and access mode, and the bytes.
#include "core/algebra.h"
#include "core/intake.h"
#include "formats/foreign.h"
#include "fuzz/target.h"
#include "unit/oracle.h"
#include "unit/stored.h"

namespace rb::test {

namespace {

using formats::Format;

// Null stands for the types' own input, which gets a third of the numbers.
const Format* format_of(uint8_t number) {
  const auto all = formats::all_formats();
  number %= all.size() * 3 / 2;
  return number < all.size() ? &all[number] : nullptr;
}

void expect_tidy(const Blob& blob, Width width) {
  const std::optional<Reading> reading = read_with_croaring(blob.bytes(), width, 0);
  ASSERT_TRUE(reading);
  EXPECT_EQ(reading->rewritten, bytes_of(blob));
  EXPECT_TRUE(inspect(Source(blob.bytes()), width).tidy);
}

// We take what CRoaring takes, as the same containers, and besides that only buckets in Java's
// order.
void check_portable(Bytes bytes, const Source& source, Width width) {
  const Inspection found = inspect(source, width);
  const std::optional<Reading> reading = read_with_croaring(bytes, width, 0);
  if (found.problem) {
    EXPECT_FALSE(reading) << found.problem;
    return;
  }
  ASSERT_LE(found.end, bytes.size());
  const Blob copy = tidy_copy(source, width);
  expect_tidy(copy, width);
  if (reading) {
    EXPECT_EQ(bytes_of(copy), reading->rewritten);
  } else {
    EXPECT_TRUE(width == Width::Bits64 && !found.tidy);
  }
  if (found.tidy) {
    EXPECT_EQ(found.end, copy.size());
    EXPECT_TRUE(equals(Bitmap(bytes, width), Bitmap(copy.bytes(), width)));
  }
}

void check_foreign(const Format& format, const Source& source, Width width) {
  std::optional<Blob> imported;
  const auto raised = raised_by([&] { imported = import_bitmap(format, source, width); });
  EXPECT_LE(peak_bytes(), 64 * source.size() + 65536);
  if (!imported) {
    EXPECT_TRUE(raised->fault == Fault::InvalidBytes || raised->fault == Fault::OutOfRange)
        << raised->message;
    return;
  }
  expect_tidy(*imported, width);

  const Bitmap bitmap(imported->bytes(), width);
  const Blob exported = export_bitmap(format, bitmap);
  const Blob again = import_bitmap(format, Source(exported.bytes()), width);
  EXPECT_TRUE(equals(bitmap, Bitmap(again.bytes(), width)));
}

}  // namespace

void check_input(Bytes input) {
  const Format* format = format_of(take_byte(input));
  const uint8_t modes = take_byte(input);
  const Width width = kWidths[modes % 2];
  const Stored stored(input, width, kAccesses[modes / 2 % 3]);
  if (format) {
    check_foreign(*format, stored.bitmap().source, format->only_at.value_or(width));
  } else {
    check_portable(input, stored.bitmap().source, width);
  }
}

ByteString sample_input(Random& random) {
  ByteString input(2);
  store<uint16_t>(input.data(), random.bits());
  const Format* format = format_of(input[0]);
  const Width width = format ? format->members.width() : kWidths[input[1] % 2];

  Set set = sample_set(random, width);
  if (format && format->members.bits < 32) {
    for (Member& member : set) member %= format->members.max() + 1;
  }
  const ByteString portable = encode(to_set(set), width, random.one_of(kForms));
  append(input, format ? export_bitmap(*format, Bitmap(portable, width)).bytes() : Bytes(portable));
  return input;
}

}  // namespace rb::test
