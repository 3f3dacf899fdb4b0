// A value in TOAST is fetched only as far as the answer needs it.
#include "core/accumulator.h"
#include "core/algebra.h"
#include "core/formula.h"
#include "core/listing.h"
#include "core/lookup.h"
#include "core/ranges.h"
#include "unit/expect.h"
#include "unit/stored.h"

namespace rb::test {
namespace {

// A directory, and a fetch that reads ahead around each of a few containers.
constexpr size_t kLittle = size_t{100} * 1024;

class Fetching : public testing::TestWithParam<Width> {
 protected:
  static constexpr Key kContainers = 128;
  static constexpr Member kMiddle = member_of(kContainers / 2, 0);

  // A megabyte: each container is a bitset of every fifteenth value.
  static const ByteString& large() {
    static const auto kBytes = [] {
      Set set;
      for (Key key = 0; key < kContainers; ++key) {
        for (uint32_t low = 0; low < kContainerSpan; low += 15) set.push_back(member_of(key, low));
      }
      return std::array{encode(set, Width::Bits32), encode(set, Width::Bits64)};
    }();
    return kBytes[GetParam() == Width::Bits64];
  }

  struct Cost {
    size_t fetches;
    size_t bytes;
  };

  static Cost cost_of(const std::function<void(const Bitmap&)>& work) {
    const Stored stored(large(), GetParam(), Access::Streamed);
    work(stored);
    return {stored.fetches(), stored.fetched_bytes()};
  }
};

INSTANTIATE_TEST_SUITE_P(, Fetching, testing::ValuesIn(kWidths));

TEST_P(Fetching, ACountTakesOneSmallFetch) {
  const Cost cost = cost_of([](auto& a) { EXPECT_EQ(cardinality(a), kContainers * 4370); });
  EXPECT_EQ(cost.fetches, 1);
  EXPECT_LT(cost.bytes, 8192);
  EXPECT_EQ(cost_of([](auto& a) { EXPECT_FALSE(is_empty(a)); }).fetches, 1);
  EXPECT_EQ(cost_of([](auto& a) { EXPECT_FALSE(contains(a, 1 << 30)); }).fetches, 1);
}

TEST_P(Fetching, ALookupTakesTheDirectoryAndOneContainer) {
  for (const Cost cost : {
           cost_of([](auto& a) { EXPECT_TRUE(contains(a, kMiddle)); }),
           cost_of([](auto& a) { EXPECT_EQ(index_of(a, kMiddle), 64 * 4370); }),
           cost_of([](auto& a) { EXPECT_EQ(member_at(a, 64 * 4370UL), kMiddle); }),
           cost_of([](auto& a) { EXPECT_EQ(largest_member(a), member_of(127, 65535)); }),
       }) {
    EXPECT_LE(cost.fetches, 2);
    EXPECT_LT(cost.bytes, 2 * 8192);
  }
}

TEST_P(Fetching, RangesAndPagesTakeTheirOwnContainers) {
  const Range all{0, max_member(GetParam())};
  EXPECT_LT(cost_of([](auto& a) { count_in_range(a, {100000, 2 * kMiddle - 9}); }).bytes, kLittle);
  EXPECT_LT(cost_of([](auto& a) { combine(Op::And, a, {kMiddle, kMiddle + 9}); }).bytes, kLittle);
  EXPECT_LT(cost_of([&](auto& a) { select(a, all, {10, 300000, true}); }).bytes, kLittle);
  EXPECT_LT(cost_of([](auto& a) { Listing(a).advance(); }).bytes, kLittle);
}

TEST_P(Fetching, ASmallPartnerLeavesTheRestUnread) {
  const Stored small(Set{kMiddle, kMiddle + 1}, GetParam());
  for (const Op op : kOps) {
    EXPECT_LT(cost_of([&](auto& a) { count_combined(op, a, small); }).bytes, kLittle);
  }
  EXPECT_LT(cost_of([&](auto& a) { combine(Op::And, a, small); }).bytes, kLittle);
  EXPECT_LT(cost_of([&](auto& a) { combine(Op::AndNot, small, a); }).bytes, kLittle);
  EXPECT_LT(cost_of([&](auto& a) { intersects(a, small); }).bytes, kLittle);
  EXPECT_LT(cost_of([&](auto& a) { is_subset(small, a); }).bytes, kLittle);
  EXPECT_EQ(cost_of([&](auto& a) { equals(a, small); }).fetches, 1);

  const auto in_formula = [&](const Bitmap& a) {
    const Bitmap* const operands[] = {&a, &small.bitmap(), &small.bitmap()};
    evaluate({"ab|c&", operands});
  };
  EXPECT_LT(cost_of(in_formula).bytes, kLittle);
}

TEST_P(Fetching, AWholeValueTakesFewFetchesAndIsReadOnce) {
  const Bitmap other(large(), GetParam());
  for (const Cost cost : {
           cost_of([&](auto& a) { combine(Op::Xor, a, other); }),
           cost_of([&](auto& a) {
             combine(Op::Or, a, Range{kMiddle, kMiddle});
           }),
           cost_of([&](auto& a) { Accumulator(Op::Or, a.width).add(a); }),
       }) {
    EXPECT_LE(cost.fetches, 10);
    EXPECT_LT(cost.bytes, large().size() + kLittle);
  }
}

TEST_P(Fetching, ASmallValueTakesOneFetch) {
  Random random(1);
  const Stored stored(encode(random_lows(random), GetParam()), GetParam(), Access::Streamed);
  EXPECT_TRUE(equals(stored, Bitmap(combine(Op::Or, stored, kEmptyRange).bytes(), GetParam())));
  EXPECT_EQ(stored.fetches(), 1);
}

}  // namespace
}  // namespace rb::test
