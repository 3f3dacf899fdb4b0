#include "core/algebra.h"

#include <cmath>

#include "unit/expect.h"
#include "unit/stored.h"

namespace rb::test {
namespace {

void expect_algebra(const Bitmap& a, const Bitmap& b, const Set& left, const Set& right) {
  for (const Op op : kOps) {
    const Set expected = combined(op, left, right);
    EXPECT_TRUE(holds(combine(op, a, b), expected, a.width));
    EXPECT_EQ(count_combined(op, a, b), expected.size());
  }
  const size_t common = combined(Op::And, left, right).size();
  EXPECT_EQ(intersects(a, b), common > 0);
  EXPECT_EQ(is_subset(a, b), common == left.size());
  EXPECT_EQ(is_subset(b, a), common == right.size());
  EXPECT_EQ(equals(a, b), left == right);
  if (const size_t either = left.size() + right.size() - common) {
    EXPECT_EQ(jaccard_index(a, b), static_cast<double>(common) / either);
  } else {
    EXPECT_TRUE(std::isnan(jaccard_index(a, b)));
  }
}

TEST(Algebra, AgreesWithPlainSets) {
  for_each_seed(300, [](Random& random, Width width) {
    const Set left = random_set(random, width);
    const Set right = random_partner(random, left, width);
    expect_algebra(Stored::any(random, left, width), Stored::any(random, right, width), left,
                   right);
  });
}

TEST(Algebra, JoinsManyContainers) {
  for_each_seed(24, [](Random& random, Width width) {
    const Set left = random_scattered_set(random, width);
    const Set right = combined(random.one_of(kOps), random_scattered_set(random, width), left);
    expect_algebra(Stored::any(random, left, width), Stored::any(random, right, width), left,
                   right);
  });
}

TEST(Algebra, StreamsValuesLongerThanTheWindow) {
  for_each_seed(2, [](Random& random, Width width) {
    const Set left = random_long_set(random, width);
    const Set right = random_long_set(random, width);
    expect_algebra(Stored(encode(left, width), width, Access::Streamed),
                   Stored(encode(right, width), width, Access::Streamed), left, right);
  });
}

TEST(Algebra, KeepsSmallestFormsSmallest) {
  for_each_seed(40, [](Random& random, Width width) {
    const Set left = random_set(random, width);
    const Set right = random_partner(random, left, width);
    for (const Op op : kOps) {
      EXPECT_TRUE(holds_smallest(combine(op, Stored(left, width), Stored(right, width)),
                                 combined(op, left, right), width));
    }
  });
}

}  // namespace
}  // namespace rb::test
