#include "core/lookup.h"

#include "core/cursor.h"
#include "core/few.h"

namespace rb {

bool is_empty(const Bitmap& bitmap) {
  return is_plainly_empty(bitmap) || (!peek_few(bitmap) && Cursor(bitmap).done());
}

uint64_t cardinality(const Bitmap& bitmap) {
  if (const Few few = peek_few(bitmap)) return few.values.size();
  return is_plainly_empty(bitmap) ? 0 : Cursor(bitmap).count_until(kEndKey);
}

uint64_t count_in_range(const Bitmap& bitmap, Range range) {
  if (range.empty()) return 0;
  Cursor cursor(bitmap);
  cursor.seek(key_of(range.first));

  uint64_t before = 0;
  if (cursor.key() == key_of(range.first) && low_of(range.first) != 0) {
    before = rank(cursor.container(), low_of(range.first) - 1);
  }
  uint64_t count = cursor.count_until(key_of(range.last));
  if (cursor.key() == key_of(range.last)) count += rank(cursor.container(), low_of(range.last));
  return count - before;
}

bool contains_by_cursor(const Bitmap& bitmap, Member member) {
  const Cursor cursor(bitmap, {.from = key_of(member)});
  return cursor.key() == key_of(member) && contains(cursor.container(), low_of(member));
}

std::optional<uint64_t> index_of(const Bitmap& bitmap, Member member) {
  Cursor cursor(bitmap);
  const uint64_t before = cursor.count_until(key_of(member));
  if (cursor.key() != key_of(member)) return {};
  const Container container = cursor.container();
  if (!contains(container, low_of(member))) return {};
  return before + rank(container, low_of(member)) - 1;
}

std::optional<Member> member_at(const Bitmap& bitmap, uint64_t index) {
  for (Cursor cursor(bitmap); !cursor.done(); cursor.next()) {
    if (index < cursor.cardinality()) {
      return member_of(cursor.key(), value_at(cursor.container(), index));
    }
    index -= cursor.cardinality();
  }
  return {};
}

std::optional<Member> largest_member(const Bitmap& bitmap) {
  Cursor cursor(bitmap);
  if (cursor.done()) return {};
  cursor.seek_last();
  const Container container = cursor.container();
  return member_of(cursor.key(), value_at(container, container.cardinality - 1));
}

}  // namespace rb
