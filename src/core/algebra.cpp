#include "core/algebra.h"

#include <algorithm>

#include "core/lone.h"
#include "core/merge.h"

namespace rb {

namespace {

struct Counter {
  Op op;
  uint64_t result = 0;
  uint64_t common = 0;

  void alone(Cursor& side, Key end) { result += side.count_until(end); }

  void both(Key /*key*/, Container left, Container right) {
    const uint32_t in_both = count_common(left, right);
    result += result_count(op, left.cardinality, right.cardinality, in_both);
    common += in_both;
  }
};

// True if each side is one array, under the same key.
struct LonePair {
  LonePair(const Bitmap& first, const Bitmap& second)
      : left(as_lone(first)), right(left ? as_lone(second) : Lone{}) {}

  explicit operator bool() const { return right && left.key == right.key; }
  Key key() const { return left.key; }

  Lone left;
  Lone right;
};

Counter count(Op op, const Bitmap& left, const Bitmap& right) {
  Counter counter{op};
  if (const LonePair pair{left, right}) {
    counter.both(pair.key(), pair.left.container(), pair.right.container());
    return counter;
  }
  Cursor left_cursor(left);
  Cursor right_cursor(right);
  merge(op, left_cursor, right_cursor, counter);
  return counter;
}

size_t expected_size(Op op, size_t left, size_t right) {
  if (op == Op::And) return std::min(left, right);
  return op == Op::AndNot ? left : left + right;
}

bool is_subset(Container part, Container whole) {
  if (part.kind == whole.kind && part.size() == whole.size() &&
      part.cardinality == whole.cardinality) {
    return std::memcmp(part.data, whole.data, part.size()) == 0;
  }
  return count_common(part, whole) == part.cardinality;
}

}  // namespace

Blob combine(Op op, const Bitmap& left, const Bitmap& right) {
  if (const LonePair pair{left, right}) {
    const Container result =
        combine(op, pair.left.container(), pair.right.container(), Builder::room);
    return bitmap_of(pair.key(), result, left.width);
  }
  Cursor left_cursor(left);
  Cursor right_cursor(right);
  const size_t size = expected_size(op, left.source.size(), right.source.size());
  Builder builder{op, Writer(left.width, rounded_size(size))};
  const bool left_is_larger = left.source.size() >= right.source.size();
  const bool like_left = op == Op::AndNot || left_is_larger == keeps_right(op);
  builder.writer.expect_directory_of(like_left ? left_cursor : right_cursor);
  merge(op, left_cursor, right_cursor, builder);
  return builder.writer.finish();
}

uint64_t count_combined(Op op, const Bitmap& left, const Bitmap& right) {
  return count(op, left, right).result;
}

double jaccard_index(const Bitmap& left, const Bitmap& right) {
  const Counter counter = count(Op::Or, left, right);
  return static_cast<double>(counter.common) / static_cast<double>(counter.result);
}

bool intersects(const Bitmap& left, const Bitmap& right) {
  if (const LonePair pair{left, right}) {
    return count_common(pair.left.container(), pair.right.container()) > 0;
  }
  Cursor a(left);
  Cursor b(right);
  while (!a.done() && !b.done()) {
    if (a.key() == b.key()) {
      if (count_common(a.container(), b.container()) > 0) return true;
      a.next();
    }
    b.seek(a.key());
    a.seek(b.key());
  }
  return false;
}

bool is_subset(const Bitmap& part, const Bitmap& whole) {
  if (const LonePair pair{part, whole}) {
    return is_subset(pair.left.container(), pair.right.container());
  }
  for (Cursor a(part), b(whole); !a.done(); a.next()) {
    b.seek(a.key());
    if (b.key() != a.key() || b.cardinality() < a.cardinality()) return false;
    if (!is_subset(a.container(), b.container())) return false;
  }
  return true;
}

bool equals(const Bitmap& left, const Bitmap& right) {
  for (Cursor a(left), b(right); a.key() == b.key(); a.next(), b.next()) {
    if (a.done()) return true;
    if (a.cardinality() != b.cardinality() || !is_subset(a.container(), b.container())) break;
  }
  return false;
}

}  // namespace rb
