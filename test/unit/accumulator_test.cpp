#include "core/accumulator.h"

#include "core/tally.h"
#include "unit/expect.h"
#include "unit/stored.h"

namespace rb::test {
namespace {

// The set that adding these members in turn leaves.
Set folded(Op op, std::vector<Member> members) {
  std::ranges::sort(members);
  Set set;
  for (const Member member : members) {
    if (set.empty() || set.back() != member) {
      set.push_back(member);
    } else if (op == Op::Xor) {
      set.pop_back();
    }
  }
  return set;
}

// Members with repeats: ascending, descending, in ascending stretches, or in no order.
std::vector<Member> random_stream(Random& random, Width width) {
  std::vector<Member> members;
  const uint64_t span = random.among<uint64_t>({50, 70000, 1 << 20, 1 << 26, max_member(width)});
  const Member start = member_of(random_key(random, width), 0);
  for (uint64_t left = random.size(30000); left > 0; --left) {
    members.push_back((start + random.below(span)) & max_member(width));
  }
  if (random.one_in(2)) std::ranges::sort(members);
  for (uint64_t parts = random.below(3); parts > 0; --parts) {
    const Set set =
        random.one_in(4) ? random_scattered_set(random, width) : random_set(random, width);
    members.insert(members.end(), set.begin(), set.end());
  }
  if (random.one_in(3)) random.shuffle(members);
  if (random.one_in(6)) std::ranges::sort(members);
  if (random.one_in(6)) std::ranges::reverse(members);
  return members;
}

void expect_contents(Accumulator& accumulator, const Set& set) {
  accumulator.settle();
  const size_t kept = live_bytes();
  EXPECT_EQ(accumulator.cardinality(), set.size());
  Blob result = accumulator.result();
  // An intersection of one input is that input, in whatever form it came.
  EXPECT_TRUE(accumulator.op() == Op::And ? holds(result, set, accumulator.width())
                                          : holds_smallest(result, set, accumulator.width()));
  result.release();
  EXPECT_LE(live_bytes(), kept);
}

TEST(Accumulator, StartsEmpty) {
  for (const Width width : kWidths) {
    for (const Op op : {Op::Or, Op::Xor}) {
      EXPECT_TRUE(holds(Accumulator(op, width).finish(), {}, width));
    }
  }
}

TEST(Accumulator, GathersMembers) {
  for_each_seed(150, [](Random& random, Width width) {
    const Op op = random.among({Op::Or, Op::Xor});
    Accumulator accumulator(op, width);
    const std::vector<Member> members = random_stream(random, width);
    const size_t pause = random.below(2 * members.size());
    for (size_t i = 0; i < members.size(); ++i) {
      if (i == pause) expect_contents(accumulator, folded(op, {&members[0], &members[i]}));
      accumulator.add(members[i]);
    }
    expect_contents(accumulator, folded(op, members));
    accumulator.release();
    EXPECT_EQ(live_bytes(), 0);
  });
}

TEST(Accumulator, GathersBitmapsAndMembers) {
  for_each_seed(120, [](Random& random, Width width) {
    const Op op = random.among({Op::Or, Op::Xor});
    const uint32_t most = random.among({3, 30, 300, 6000, 65536});
    Accumulator accumulator(op, width);
    Set expected;
    Set row;
    for (uint64_t rows = random.size(most <= 300 ? 100 : 8); rows > 0; --rows) {
      if (!random.one_in(6)) {
        row = random.one_in(30) ? random_scattered_set(random, width)
                                : random_set(random, width, random.one_in(3) ? 30 : most);
      }
      if (random.one_in(4)) {
        for (const Member member : row) accumulator.add(member);
      } else {
        accumulator.add(Stored::any(random, row, width));
      }
      expected = combined(op, expected, row);
      if (random.one_in(10)) expect_contents(accumulator, expected);
    }
    EXPECT_TRUE(holds_smallest(accumulator.finish(), expected, width));
  });
}

// A few values under each of 100 neighbouring keys, in rows of which some are long enough to turn
// the slots into bitsets.
Set random_row_of_short_arrays(Random& random, Key first_key, Width width) {
  const uint64_t most = random.among({1, 5, 40, 40, 40, 3000});
  std::vector<Member> members;
  for (Key key = first_key; key < first_key + 100; key += 1 + random.below(2)) {
    for (uint64_t left = 1 + random.below(most); left > 0; --left) {
      members.push_back(member_of(key, 3 * random.below(20000)) & max_member(width));
    }
  }
  return to_set(members);
}

TEST(Accumulator, GathersRowsOfShortArrays) {
  for_each_seed(12, [](Random& random, Width width) {
    const Op op = random.among({Op::Or, Op::Xor});
    const Key first_key = random_key(random, width) - 50;
    Accumulator accumulator(op, width);
    Set expected;
    for (int rows = 0; rows < 20; ++rows) {
      const Set row = random_row_of_short_arrays(random, first_key, width);
      accumulator.add(Stored(encode(row, width), width, random.one_of(kAccesses)));
      expected = combined(op, expected, row);
      if (random.one_in(10)) expect_contents(accumulator, expected);
    }
    EXPECT_TRUE(holds_smallest(accumulator.finish(), expected, width));
  });
}

TEST(Accumulator, FindsDisorderAmongShortArrays) {
  Set dense;
  Set row;
  for (Member member = 0; member < 10 * kContainerSpan; member += 8) dense.push_back(member);
  for (Member member = 0; member < 10 * kContainerSpan; member += 32768) row.push_back(member);
  // Each of the ten arrays has two values, and they end the bytes.
  for (size_t array = 0; array < 10; ++array) {
    ByteString bytes = encode(row, Width::Bits32);
    std::fill_n(bytes.end() - 4 * (array + 1), 4, 0);
    Accumulator accumulator(Op::Or, Width::Bits32);
    accumulator.add(Stored(dense, Width::Bits32));
    EXPECT_FAULT(accumulator.add(Stored(bytes, Width::Bits32)), Fault::DamagedValue, "repeated");
  }
}

TEST(Accumulator, Intersects) {
  for_each_seed(40, [](Random& random, Width width) {
    Accumulator accumulator(Op::And, width);
    Set expected = random_set(random, width);
    accumulator.add(Stored::any(random, expected, width));
    for (int rows = 0; rows < 4; ++rows) {
      expect_contents(accumulator, expected);
      const Set row = combined(Op::Xor, expected, random_set(random, width));
      accumulator.add(Stored::any(random, row, width));
      expected = combined(Op::And, expected, row);
    }
    EXPECT_TRUE(holds(accumulator.finish(), expected, width));
  });
}

TEST(Accumulator, GathersMoreThanABatch) {
  for_each_seed(2, [](Random& random, Width width) {
    // An odd multiplier visits each place of a power of two once.
    constexpr Member kCount = 1 << 21;
    const Member multiplier = random.bits() | 1;
    Accumulator accumulator(Op::Or, width);
    for (Member i = 0; i < kCount; ++i) accumulator.add(i * multiplier % kCount);
    EXPECT_TRUE(holds_smallest(accumulator.finish(), set_of_range({0, kCount - 1}), width));
  });
}

TEST(Accumulator, ScatteredMembersCostNoContainerEach) {
  for_each_seed(2, [](Random& random, Width width) {
    constexpr size_t kCount = 50000;
    Accumulator accumulator(Op::Or, width);
    for (size_t i = 0; i < kCount; ++i) accumulator.add(random.bits() & max_member(width));
    EXPECT_LT(peak_bytes(), 64 * kCount);
  });
}

TEST(Accumulator, RepeatsCostNoMemory) {
  for_each_seed(2, [](Random& random, Width width) {
    Accumulator accumulator(Op::Or, width);
    for (int i = 0; i < 1000000; ++i) accumulator.add(random.below(100) << 20);
    EXPECT_LT(peak_bytes(), 1 << 20);
  });
}

TEST(MemberList, BuildsASet) {
  for_each_seed(100, [](Random& random, Width width) {
    const std::vector<Member> members = random_stream(random, width);
    MemberList list(width);
    for (const Member member : members) list.add(member);
    Blob built = list.build();
    EXPECT_TRUE(holds_smallest(built, to_set(members), width));
    built.release();
    EXPECT_EQ(live_bytes(), 0);
  });
}

TEST(Tally, SortsCloseMembersAndResolvesRepeats) {
  for_each_seed(40, [](Random& random, Width width) {
    const Op op = random.among({Op::Or, Op::Xor});
    const Member span = random.among({300, 70000, 1 << 20});
    const Member start =
        std::min(member_of(random_key(random, width), 65500), max_member(width) - (span - 1));
    std::vector<Member> members(5000);
    for (Member& member : members) member = start + random.below(span);
    const Set expected = folded(op, members);
    const size_t count = tally(op, std::span{members}).value_or(SIZE_MAX);
    ASSERT_LE(count, members.size()) << "declined";
    members.resize(count);
    EXPECT_EQ(members, expected);
  });
}

TEST(Tally, LeavesMembersAloneIfOneIsFarOff) {
  std::vector<Member> members(5000);
  for (size_t i = 0; i < members.size(); ++i) members[i] = i % 7;
  members[4000] = uint64_t{1} << 40;
  const std::vector<Member> before = members;
  EXPECT_FALSE(tally(Op::Or, std::span{members}));
  EXPECT_EQ(members, before);
}

}  // namespace
}  // namespace rb::test
