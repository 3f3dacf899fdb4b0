#include "statistics/survey.h"

#include <gmock/gmock.h>

#include <deque>

#include "statistics/spaced_sample.h"
#include "unit/expect.h"
#include "unit/stored.h"

namespace rb::test {
namespace {

Profile profile_of(const std::deque<Stored>& column) {
  Survey survey(column.size(), static_cast<double>(column.size()), 3);
  for (const Stored& value : column) survey.nominate(value);
  survey.close_nominations();
  for (const Stored& value : column) survey.count(value);
  return survey.finish();
}

TEST(SpacedSample, VisitsTheMembersAtItsPlaces) {
  for_each_seed(40, [](Random& random, Width width) {
    const Set set = combined(Op::Or, random_set(random, width), {7});
    const uint64_t first = random.below(set.size());
    const uint64_t length = random.size(set.size() - first);
    const auto count = static_cast<uint32_t>(random.size(std::min<uint64_t>(length, 100)));
    const Sample sample{first, length, count, random.below(length)};

    Set expected;
    for (uint32_t i = 0; i < count; ++i) expected.push_back(set.at(sample.place(i)));
    EXPECT_EQ(to_set(expected), expected);
    EXPECT_LT(sample.place(count - 1), first + length);
    Set visited;
    visit_sample(Stored::any(random, set, width), sample,
                 [&](Member member) { visited.push_back(member); });
    EXPECT_EQ(visited, expected);
  });
}

TEST(Survey, FindsFrequenciesAndSizes) {
  std::deque<Stored> column;
  for (const Set& set : {Set{}, Set{1, 9}, Set{1, 5, 70000}, Set{1, 4, 6, 70000, 80000}}) {
    column.emplace_back(set, Width::Bits32);
  }
  const Profile profile = profile_of(column);
  EXPECT_THAT(profile.common, testing::ElementsAre(1, 70000));
  EXPECT_THAT(profile.frequencies, testing::ElementsAre(0.75, 0.5));
  EXPECT_THAT(profile.others, testing::UnorderedElementsAre(4, 5, 6, 9, 80000));
  EXPECT_THAT(profile.sizes, testing::ElementsAre(0, 2, 5));
  EXPECT_EQ(profile.mean_size, 2.5);
  EXPECT_EQ(profile.known_frequency(9), std::nullopt);
  EXPECT_EQ(profile.other_frequency(), 0.25);
  EXPECT_EQ(profile.known_frequency(80001), 0);
}

TEST(Survey, NeverOverstatesAFrequencyAndGivesSharesFromZeroToOne) {
  for_each_seed(12, [](Random& random, Width width) {
    std::vector<Set> sets(random.size(6));
    std::deque<Stored> column;
    for (Set& set : sets) {
      set = random_set(random, width);
      column.emplace_back(encode(set, width), width, Access::Streamed);
    }
    const Profile profile = profile_of(column);
    for (const Member member : profile.common) {
      const auto holders = std::ranges::count_if(
          sets, [=](const Set& set) { return std::ranges::binary_search(set, member); });
      EXPECT_LE(profile.known_frequency(member).value_or(1) * sets.size(), holders + 1e-6);
    }
    const Stored other(random_set(random, width), width);
    for (const Likeness& likeness : {Likeness(profile, other), Likeness(profile, column[0]),
                                     Likeness(profile, profile, profile.mean_size)}) {
      for (const double share : {likeness.share_of_supersets(), likeness.share_of_subsets(),
                                 likeness.share_of_intersecting()}) {
        EXPECT_TRUE(share >= 0 && share <= 1) << share;
      }
    }
  });
}

}  // namespace
}  // namespace rb::test
