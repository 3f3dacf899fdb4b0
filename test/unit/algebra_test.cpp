#include "core/algebra.h"

#include <cmath>

#include "unit/expect.h"
#include "unit/stored.h"

namespace rb::test {
namespace {

// Unrelated sets are seldom equal, nested or disjoint.
Set random_partner(Random& random, const Set& set, Width width) {
  switch (random.below(8)) {
    case 0: return set;
    case 1: return combined(Op::Xor, set, {random_member_near(random, set, width)});
    case 2: return combined(Op::Or, set, random_set(random, width));
    case 3: return combined(Op::AndNot, random_set(random, width), set);
    default: return random_set(random, width);
  }
}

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
  for_each_seed(150, [](Random& random, Width width) {
    const Set left = random_set(random, width);
    const Set right = random_partner(random, left, width);
    expect_algebra(Stored::any(random, left, width), Stored::any(random, right, width), left,
                   right);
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
