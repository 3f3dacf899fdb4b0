#include "core/algebra.h"

#include <algorithm>

#include "core/conversion.h"
#include "core/few.h"
#include "core/measure.h"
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

Counter count(Op op, const Bitmap& left, const Bitmap& right) {
  if (const FewPair few{left, right}) {
    const uint64_t common = std::popcount(few.matches);
    return {op, result_count(op, few.left.values.size(), few.right.values.size(), common), common};
  }
  Cursor left_cursor(left);
  Cursor right_cursor(right);
  Counter counter{op};
  merge(op, left_cursor, right_cursor, counter);
  return counter;
}

bool is_subset(Container part, Container whole) {
  if (part.kind == whole.kind && part.size() == whole.size() &&
      part.cardinality == whole.cardinality) {
    return std::memcmp(part.data, whole.data, part.size()) == 0;
  }
  return count_common(part, whole) == part.cardinality;
}

Container combine(Op op, const FewPair& few, ContainerBuffer& out) {
  if (keeps_right(op)) return combine(op, few.left.container(), few.right.container(), out);
  const uint64_t all = (uint64_t{1} << few.left.values.size()) - 1;
  size_t count = 0;
  for (uint64_t kept = op == Op::And ? few.matches : all ^ few.matches; kept != 0;
       kept &= kept - 1) {
    out.values[count++] = few.left.values[std::countr_zero(kept)];
  }
  return count == 0 ? Container{} : smallest(Container::array({out.values, count}), out);
}

// These two stay out of line, so that a pair of few members does not pay for their frames.
[[gnu::noinline]] Blob combine_by_cursors(Op op, const Bitmap& left, const Bitmap& right) {
  const size_t left_size = left.source.size();
  const size_t right_size = right.source.size();
  const bool like_left = op == Op::AndNot || (left_size >= right_size) == keeps_right(op);
  const ResultSize size{.expected = rounded_size(expected_size(op, left_size, right_size)),
                        .most = most_bytes_from(left_size + right_size)};
  return build_within_limit(left.width, size, [&](auto& out) {
    Cursor left_cursor(left);
    Cursor right_cursor(right);
    out.expect_directory_of(like_left ? left_cursor : right_cursor);
    merge(op, left_cursor, right_cursor, Builder{op, out});
  });
}

[[gnu::noinline]] bool intersects_by_cursors(const Bitmap& left, const Bitmap& right) {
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

}  // namespace

Blob combine(Op op, const Bitmap& left, const Bitmap& right) {
  const FewPair few{left, right};
  if (!few) return combine_by_cursors(op, left, right);
  return bitmap_of(few.left.key, combine(op, few, merge_room), left.width);
}

uint64_t count_combined(Op op, const Bitmap& left, const Bitmap& right) {
  return count(op, left, right).result;
}

double jaccard_index(const Bitmap& left, const Bitmap& right) {
  const Counter counter = count(Op::Or, left, right);
  return static_cast<double>(counter.common) / static_cast<double>(counter.result);
}

bool intersects(const Bitmap& left, const Bitmap& right) {
  const FewPair few{left, right};
  return few ? few.matches != 0 : intersects_by_cursors(left, right);
}

bool is_subset(const Bitmap& part, const Bitmap& whole) {
  if (const FewPair few{part, whole}) {
    return few.matches + 1 == uint64_t{1} << few.left.values.size();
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
