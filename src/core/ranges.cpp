#include "core/ranges.h"

#include <algorithm>

#include "core/lookup.h"
#include "core/measure.h"
#include "core/merge.h"

namespace rb {

namespace {

// A range as a sequence of containers, each made when it is asked for.
class RangeCursor {
 public:
  explicit RangeCursor(Range range)
      : range_(range), key_(range.empty() ? kEndKey : key_of(range.first)) {}

  Key key() const { return key_; }
  void next() { seek(key_ + 1); }
  void seek(Key key) { key_ = key > key_of(range_.last) ? kEndKey : key; }

  Container container() {
    const uint16_t first = low_of(std::max(range_.first, member_of(key_, 0)));
    const uint16_t last = low_of(std::min(range_.last, member_of(key_, UINT16_MAX)));
    const uint32_t count = last - first + 1;
    if (size_as_runs(1) < size_without_runs(count)) {
      run_ = Run::between(first, last);
      return Container::of_runs({&run_, 1}, count);
    }
    for (uint32_t i = 0; i < count; ++i) values_[i] = first + i;
    return Container::array({values_, count});
  }

 private:
  Range range_;
  Key key_;
  Run run_{};
  Low values_[3]{};
};

// A lower bound on the result, so that a vast range is refused before any of it is written.
uint64_t least_bytes_added(Op op, const Bitmap& bitmap, Range range) {
  if (!keeps_right(op) || range.empty()) return 0;
  constexpr uint64_t kBytesForFullContainer = size_as_runs(1) + sizeof(Descriptor) + 4;
  const uint64_t bytes = (key_of(range.last) - key_of(range.first)) * kBytesForFullContainer;
  return bytes - std::min<uint64_t>(bytes, op == Op::Xor ? 2 * bitmap.source.size() : 0);
}

}  // namespace

Blob combine(Op op, const Bitmap& bitmap, Range range) {
  if (const Few few = as_few(bitmap);
      few && !range.empty() && key_of(range.first) == few.key && key_of(range.last) == few.key) {
    RangeCursor bounds(range);
    return bitmap_of(few.key, combine(op, few.container(), bounds.container(), merge_room),
                     bitmap.width);
  }
  const uint64_t added = least_bytes_added(op, bitmap, range);
  Blob::require_fit(added + added / 128);  // and the run flags
  const ResultSize size{.expected = rounded_size(bitmap.source.size() + added + 32),
                        .most = most_bytes_from(bitmap.source.size() + added)};
  return build_within_limit(bitmap.width, size, [&](auto& out) {
    Cursor cursor(bitmap);
    RangeCursor range_cursor(range);
    if (keeps_left(op)) out.expect_directory_of(cursor);
    merge(op, cursor, range_cursor, Builder{op, out});
  });
}

Blob select(const Bitmap& bitmap, Range range, Page page) {
  if (range.empty() || page.limit == 0) return Writer(bitmap.width).finish();
  const uint64_t before = range.first == 0 ? 0 : count_in_range(bitmap, {0, range.first - 1});
  const uint64_t available = range.last == max_member(bitmap.width) ? cardinality(bitmap) - before
                                                                    : count_in_range(bitmap, range);
  if (page.offset >= available) return Writer(bitmap.width).finish();

  uint64_t wanted = std::min(page.limit, available - page.offset);
  uint64_t skipped = before + (page.from_top ? available - page.offset - wanted : page.offset);

  alignas(64) static ContainerBuffer part;
  Writer writer(bitmap.width);
  for (Cursor cursor(bitmap); wanted > 0 && !cursor.done(); cursor.next()) {
    if (skipped >= cursor.cardinality()) {
      skipped -= cursor.cardinality();
      continue;
    }
    const Container container = cursor.container();
    const auto taken = std::min<uint64_t>(wanted, container.cardinality - skipped);
    if (taken < container.cardinality) {
      RangeCursor bounds({value_at(container, skipped), value_at(container, skipped + taken - 1)});
      writer.append(cursor.key(), combine(Op::And, container, bounds.container(), part));
    } else {
      writer.append(cursor.key(), container);
    }
    wanted -= taken;
    skipped = 0;
  }
  return writer.finish();
}

}  // namespace rb
