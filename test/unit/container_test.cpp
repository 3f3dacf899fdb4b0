#include "core/container_algebra.h"
#include "core/conversion.h"
#include "unit/expect.h"
#include "unit/stored.h"

namespace rb::test {
namespace {

// Values that the portable format may store in this kind.
Set random_lows_for(Random& random, Kind kind) {
  Set lows = random_lows(random, kind == Kind::Array ? 4096 : 65536);
  while (kind == Kind::Bitset && lows.size() <= 4096) lows = random_lows(random);
  return lows;
}

void expect_operations(Container a, Container b, const Set& left, const Set& right) {
  const auto out = std::make_unique<ContainerBuffer>();
  for (const Op op : kOps) {
    EXPECT_TRUE(holds_smallest(combine(op, a, b, *out), combined(op, left, right)))
        << "operation " << static_cast<int>(op);
  }
  EXPECT_EQ(count_common(a, b), combined(Op::And, left, right).size());
}

class KindPair : public testing::TestWithParam<std::tuple<Kind, Kind>> {};

INSTANTIATE_TEST_SUITE_P(, KindPair,
                         testing::Combine(testing::ValuesIn(kKinds), testing::ValuesIn(kKinds)));

TEST_P(KindPair, CombinesIntoTheSmallestForm) {
  for_each_seed(60, [](Random& random, Width /*width*/) {
    const auto [left_kind, right_kind] = GetParam();
    const Set left = random_lows_for(random, left_kind);
    Set right = random_lows_for(random, right_kind);
    if (left_kind == right_kind && random.one_in(8)) right = left;
    expect_operations(*StoredContainer(left, left_kind, random.one_in(2)),
                      *StoredContainer(right, right_kind, random.one_in(2)), left, right);
  });
}

class OneKind : public testing::TestWithParam<Kind> {
 protected:
  static void for_each_container(const std::function<void(Random&, Container, const Set&)>& check) {
    for_each_seed(60, [&](Random& random, Width /*width*/) {
      const Set lows = random_lows_for(random, GetParam());
      check(random, *StoredContainer(lows, GetParam(), random.one_in(2)), lows);
    });
  }
};

INSTANTIATE_TEST_SUITE_P(, OneKind, testing::ValuesIn(kKinds));

TEST_P(OneKind, CombinesWithAnEmptyContainer) {
  for_each_container([](Random& random, Container container, const Set& lows) {
    if (random.one_in(2)) {
      expect_operations(container, {}, lows, {});
    } else {
      expect_operations({}, container, {}, lows);
    }
  });
}

TEST_P(OneKind, FindsAndRanksValues) {
  for_each_container([](Random& random, Container container, const Set& lows) {
    EXPECT_EQ(check_container(container), nullptr);
    for (int i = 0; i < 30; ++i) {
      const uint16_t value = low_of(random_member_near(random, lows, Width::Bits32));
      EXPECT_EQ(contains(container, value), std::ranges::binary_search(lows, value));
      EXPECT_EQ(rank(container, value), std::ranges::upper_bound(lows, value) - lows.begin());
      const auto index = random.among<size_t>({0, lows.size() - 1, random.below(lows.size())});
      EXPECT_EQ(value_at(container, index), lows[index]);
    }
  });
}

TEST_P(OneKind, ConvertsToEveryKind) {
  for_each_container([](Random& /*random*/, Container container, const Set& lows) {
    const auto out = std::make_unique<ContainerBuffer>();
    EXPECT_TRUE(holds_smallest(smallest(container, *out), lows));

    Buffer<Low> room;
    const Values values = list_values(container, room);
    EXPECT_EQ(Set(values.begin(), values.end()), lows);

    const ByteString runs = encode_container(lows, Kind::Runs);
    ByteString written(runs.size());
    EXPECT_EQ(write_runs(container, reinterpret_cast<rb::Run*>(written.data())), runs.size() / 4);
    EXPECT_EQ(written, runs);

    write_bitset(container, *out);
    EXPECT_TRUE(holds_smallest(smallest_of_bitset(out->bitset, *out), lows));
  });
}

TEST_P(OneKind, Shifts) {
  for_each_container([](Random& random, Container container, const Set& lows) {
    const auto distance = static_cast<int32_t>(
        random.among<int64_t>({1, 63, 64, 65535, 1 + static_cast<int64_t>(random.below(65535))}) *
        random.among({-1, 1}));
    Set expected;
    for (const Member low : lows) {
      if (low + distance < kContainerSpan) expected.push_back(low + distance);
    }
    const auto out = std::make_unique<ContainerBuffer>();
    EXPECT_TRUE(holds_smallest(shift(container, distance, *out), expected));
  });
}

TEST(Container, TheMostRunsThatFit) {
  Set even;
  for (Member low = 0; low < kContainerSpan; low += 2) even.push_back(low);
  const Set odd = combined(Op::AndNot, set_of_range({0, 65535}), even);
  const StoredContainer runs(even, Kind::Runs, true);
  expect_operations(*runs, *StoredContainer(odd, Kind::Runs, true), even, odd);
  const auto out = std::make_unique<ContainerBuffer>();
  EXPECT_TRUE(holds_smallest(shift(*runs, 1, *out), odd));
}

}  // namespace
}  // namespace rb::test
