#include "core/order.h"

#include "unit/expect.h"
#include "unit/stored.h"

namespace rb::test {
namespace {

constexpr Form kForms[] = {Form::Smallest, Form::NoRuns, Form::AllRuns};

// Unrelated sets differ in their first member, so most partners share a long beginning.
Set random_neighbour(Random& random, const Set& set, Width width) {
  const Set beginning(set.begin(), set.begin() + random.below(set.size() + 1));
  switch (random.below(6)) {
    case 0: return set;
    case 1: return beginning;
    case 2: return combined(Op::Or, beginning, {random_member_near(random, set, width)});
    case 3: return random_set(random, width);
    default: return combined(Op::Xor, set, {random_member_near(random, set, width)});
  }
}

void expect_order(const Bitmap& a, const Bitmap& b, const Set& left, const Set& right) {
  const int expected = int{left > right} - int{left < right};
  EXPECT_EQ(compare(a, b), expected);
  EXPECT_EQ(compare(b, a), -expected);
  if (abbreviate(a) != abbreviate(b)) {
    EXPECT_EQ(abbreviate(a) < abbreviate(b) ? -1 : 1, expected);
  }
}

TEST(Order, IsThatOfTheListsOfMembers) {
  for_each_seed(200, [](Random& random, Width width) {
    const Set left = random_set(random, width);
    const Set right = random_neighbour(random, left, width);
    expect_order(Stored::any(random, left, width), Stored::any(random, right, width), left, right);
  });
}

TEST(Order, HoldsBetweenEveryTwoKindsOfContainer) {
  Set evens;
  for (Member member = 0; member < 8192; member += 2) evens.push_back(member);
  const Set sets[] = {evens,
                      combined(Op::Or, evens, {8191}),
                      combined(Op::Or, evens, {65535}),
                      combined(Op::Or, evens, {65536}),
                      set_of_range({0, 4095}),
                      set_of_range({0, 4096}),
                      combined(Op::Or, set_of_range({0, 4095}), {4097})};
  for (const Set& left : sets) {
    for (const Set& right : sets) {
      for (const Form one : kForms) {
        const Stored a(encode(left, Width::Bits32, one), Width::Bits32);
        for (const Form other : kForms) {
          expect_order(a, Stored(encode(right, Width::Bits32, other), Width::Bits32), left, right);
        }
      }
    }
  }
}

TEST(Order, HoldsAmongAllSubsetsOfTheEdges) {
  for (const Width width : kWidths) {
    const Member top = max_member(width);
    const Member edges[] = {0, 1, 65535, 65536, top / 2 + 1, top};
    std::vector<Set> sets(1);
    for (const Member edge : edges) {
      for (size_t i = sets.size(); i-- > 0;) sets.push_back(combined(Op::Or, sets[i], {edge}));
    }
    for (const Set& left : sets) {
      const Stored a(left, width);
      for (const Set& right : sets) expect_order(a, Stored(right, width), left, right);
    }
  }
}

TEST(Order, AbbreviationsTellSmallSetsApartByTheirFourthMember) {
  for (const Width width : kWidths) {
    EXPECT_LT(abbreviate(Stored({200, 400, 600, 800}, width)),
              abbreviate(Stored({200, 400, 600, 801}, width)));
  }
}

TEST(Order, ReadsNoFurtherThanTheFirstDifference) {
  Set set;
  for (Member member = 1; member < 3'000'000; member += 15) set.push_back(member);
  const Stored large(encode(set, Width::Bits32), Width::Bits32, Access::Streamed);
  EXPECT_EQ(compare(large, Stored({1, 2}, Width::Bits32)), 1);
  EXPECT_LT(large.fetched_bytes(), large.bitmap().source.size() / 4);
}

}  // namespace
}  // namespace rb::test
