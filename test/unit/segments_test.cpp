#include <map>
#include <set>

#include "core/arithmetic.h"
#include "core/descent.h"
#include "toolkit/chance.h"
#include "toolkit/random_sample.h"
#include "toolkit/shards.h"
#include "toolkit/split.h"
#include "toolkit/venn.h"
#include "unit/expect.h"
#include "unit/stored.h"

namespace rb::test {
namespace {

Set any_set(Random& random, Width width) {
  return random.one_in(4) ? random_scattered_set(random, width) : random_set(random, width);
}

Blob range_of(Width width, Member last) {
  return combine(Op::Or, Stored(Set{}, width), Range{0, last});
}

Set plain_sample(const Set& set, uint64_t count, uint64_t seed) {
  if (count >= set.size()) return set;
  const bool leaves_out = count > set.size() - count;
  std::set<Member> drawn;
  for (uint64_t index = 1; drawn.size() < (leaves_out ? set.size() - count : count); ++index) {
    drawn.insert(set[scale(splitmix64(seed, index), set.size())]);
  }
  return combined(leaves_out ? Op::AndNot : Op::And, set, {drawn.begin(), drawn.end()});
}

TEST(RandomSample, IsTheFirstDifferentDraws) {
  for_each_seed(60, [](Random& random, Width width) {
    const Set set = any_set(random, width);
    const uint64_t size = set.size();
    const uint64_t few = random.size(size + 1);
    const auto count =
        random.among<uint64_t>({0, few, few, size + 1 - few, size / 2, size / 2 + 1});
    const uint64_t seed = random.bits();
    const Set expected = plain_sample(set, count, seed);
    EXPECT_TRUE(holds(sample(Stored::any(random, set, width), count, seed), expected, width));
    EXPECT_TRUE(holds_smallest(sample(Stored(set, width), count, seed), expected, width));
  });
}

TEST(RandomSample, ReadsOnlyTheContainersThatItDrawsFrom) {
  Random random(1);
  const Stored stored(encode(random_long_set(random, Width::Bits32), Width::Bits32), Width::Bits32,
                      Access::Streamed);
  sample(stored, 1, 0);
  EXPECT_LT(stored.fetched_bytes(), stored.bitmap().source.size() / 2);
}

TEST(Split, PutsEachMemberWhereItsHashSays) {
  for_each_seed(50, [](Random& random, Width width) {
    const Set set = any_set(random, width);
    const uint32_t parts = random.size(200);
    const uint64_t seed = random.bits();
    std::vector<Set> expected(parts);
    for (const Member member : set) {
      expected[scale(splitmix64(splitmix64(seed, 1), to_signed(member, width)), parts)].push_back(
          member);
    }
    Groups groups = split(Stored::any(random, set, width), parts, seed);
    ASSERT_EQ(groups.size(), parts);
    for (uint32_t part = 0; part < parts; ++part) {
      const Blob blob = groups.finish(part);
      EXPECT_TRUE(parts > 1 ? holds_smallest(blob, expected[part], width)
                            : holds(blob, set, width));
    }
  });
}

TEST(Segments, VastResultsAreRefusedBeforeTheyAreMade) {
  const Blob all = range_of(Width::Bits64, Member{1} << 34);
  const Bitmap vast(all.bytes(), Width::Bits64);
  EXPECT_FAULT(sample(vast, Member{1} << 33, 0), Fault::TooLarge, "1 GB");
  EXPECT_FAULT(split(vast, 2, 0), Fault::TooLarge, "1 GB");
  EXPECT_LT(peak_bytes(), size_t{32} << 20);
}

void expect_shards(const Bitmap& bitmap, const Set& set, uint64_t length, bool smallest) {
  std::map<uint64_t, Set> expected;
  for (const Member member : set) expected[member / length].push_back(member);
  Shards shards(bitmap, length);
  for (const auto& [number, members] : expected) {
    std::optional<Shards::Shard> shard = shards.next();
    ASSERT_TRUE(shard);
    ASSERT_EQ(shard->number, number);
    ASSERT_TRUE(smallest ? holds_smallest(shard->members, members, bitmap.width)
                         : holds(shard->members, members, bitmap.width));
    shard->members.release();
  }
  EXPECT_FALSE(shards.next());
}

TEST(Shards, AreTheMembersByQuotient) {
  for_each_seed(80, [](Random& random, Width width) {
    const Set set = any_set(random, width);
    const uint64_t least = 1 + set.size() / 2000;
    const auto length = random.among<uint64_t>(
        {least, least + random.size(70000), 65535, 65536, 65537, random.size(INT64_MAX)});
    expect_shards(Stored::any(random, set, width), set, length, false);
    expect_shards(Stored(set, width), set, length, true);
  });
}

TEST(Venn, GroupsMembersByTheirSources) {
  for_each_seed(50, [](Random& random, Width width) {
    const Set first = random_set(random, width, 5000);
    const bool in_runs = random.one_in(4);
    std::vector<Bitmap> bitmaps;
    std::vector<ByteString> bytes(random.below(13));
    std::map<Member, std::vector<uint32_t>> sources;
    for (ByteString& encoded : bytes) {
      const Member start = random.below(9000);
      const Set set = in_runs ? set_of_range({start, start + 2000 + random.below(2000)})
                      : random.one_in(3)
                          ? random_partner(random, first, width)
                          : combined(Op::AndNot, first, random_set(random, width, 5000));
      encoded = encode(set, width);
      bitmaps.emplace_back(encoded, width);
      for (const Member member : set) sources[member].push_back(bitmaps.size());
    }
    std::map<std::vector<uint32_t>, Set> expected;
    for (const auto& [member, list] : sources) expected[list].push_back(member);

    Venn venn(bitmaps, width);
    for (const auto& [list, members] : expected) {
      const std::optional<Venn::Region> region = venn.next();
      ASSERT_TRUE(region);
      ASSERT_TRUE(std::ranges::equal(region->sources, list));
      ASSERT_TRUE(holds_smallest(region->members, members, width));
    }
    EXPECT_FALSE(venn.next());
  });
}

TEST(Descent, ListsTheMembersBackwards) {
  for_each_seed(30, [](Random& random, Width width) {
    const Set set = random.one_in(5) ? set_of_range({1, random.among<Member>({1024, 9216, 200000})})
                                     : any_set(random, width);
    const Stored stored = Stored::any(random, set, width);
    Set listed;
    for (Descent descent(stored); const auto member = descent.next();) listed.push_back(*member);
    EXPECT_TRUE(std::equal(listed.rbegin(), listed.rend(), set.begin(), set.end()));
  });
}

}  // namespace
}  // namespace rb::test
