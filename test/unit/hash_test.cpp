// test/server/test_stability.py holds the values themselves to their definition.
#include "core/hash.h"

#include <set>

#include "unit/expect.h"
#include "unit/stored.h"

namespace rb::test {
namespace {

uint64_t hash_of(const Set& set, uint64_t seed = 0) {
  return hash(Stored(set, Width::Bits64), seed);
}

TEST(Hash, DependsOnTheMembersAndTheSeedAlone) {
  for_each_seed(100, [](Random& random, Width width) {
    const Set set = random_set(random, width);
    const uint64_t seed = random.bits();
    const uint64_t expected = hash_of(set, seed);
    for (const Form form : {Form::NoRuns, Form::AllRuns}) {
      EXPECT_EQ(hash(Stored(encode(set, width, form), width), seed), expected);
    }
    EXPECT_EQ(hash(Stored::any(random, set, width), seed), expected);
    EXPECT_NE(hash_of(set, seed + 1), expected);
    EXPECT_NE(hash_of(combined(Op::Xor, set, {random_member_near(random, set, width)}), seed),
              expected);
  });
}

// Hash tables and partitions take a few bits from either end.
TEST(Hash, SpreadsSimilarSetsEvenly) {
  constexpr Member kSets = 4096;
  constexpr size_t kBuckets = 64;
  const std::function<Set(Member)> families[] = {
      [](Member i) { return Set{i}; },
      [](Member i) { return Set{i << 16}; },
      [](Member i) { return Set{i << 52}; },
      [](Member i) {
        return Set{i % 64, 64 + i / 64};
      },
      [](Member i) {
        return set_of_range({i / 16, i / 16 + 4 + i % 16});
      },
  };
  for (const auto& family : families) {
    std::set<uint64_t> hashes;
    for (Member i = 0; i < kSets; ++i) hashes.insert(hash_of(family(i)));
    EXPECT_EQ(hashes.size(), kSets);
    for (const int shift : {0, 26, 58}) {
      double counts[kBuckets] = {};
      for (const uint64_t value : hashes) ++counts[(value >> shift) % kBuckets];
      constexpr double kMean = double{kSets} / kBuckets;
      double chi_square = 0;
      for (const double count : counts) chi_square += (count - kMean) * (count - kMean) / kMean;
      EXPECT_LT(chi_square, 120);  // five standard deviations above its mean of 63
    }
  }
}

}  // namespace
}  // namespace rb::test
