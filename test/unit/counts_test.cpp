#include "toolkit/counts.h"

#include "unit/expect.h"
#include "unit/stored.h"

namespace rb::test {
namespace {

std::vector<Set> random_rows(Random& random, Width width) {
  std::vector<Set> rows{random_set(random, width, 5000)};
  for (uint64_t more = random.below(9); more > 0; --more) {
    rows.push_back(random_partner(random, rows[random.below(rows.size())], width));
  }
  return rows;
}

Set in_at_least(std::span<const Set> rows, uint64_t k) {
  Set all;
  for (const Set& row : rows) all.insert(all.end(), row.begin(), row.end());
  std::ranges::sort(all);
  Set enough;
  for (size_t i = k - 1; i < all.size(); ++i) {
    if (all[i] == all[i + 1 - k]) enough.push_back(all[i]);
  }
  return to_set(enough);
}

TEST(Counts, MergeDigitByDigitUnderACeiling) {
  for_each_seed(30, [](Random& random, Width width) {
    const std::vector<Set> rows = random_rows(random, width);
    const uint64_t k = 1 + random.below(rows.size() + 1);
    Counts halves[] = {{k, width}, {k, width}};
    for (const Set& row : rows) halves[random.below(2)].add(Stored::any(random, row, width));
    for (size_t digit = 0; digit < halves[1].digit_count(); ++digit) {
      halves[0].add({halves[1].digit(digit).bytes(), width}, digit);
    }
    EXPECT_TRUE(holds_smallest(halves[0].at_least(k), in_at_least(rows, k), width));
  });
}

TEST(Counts, BatchSmallRows) {
  for_each_seed(24, [](Random& random, Width width) {
    const Member span = random.size(200000);
    std::vector<Set> rows(random.size(3000));
    const uint64_t k = random.size(rows.size() * 20 / span + 2);
    Counts counts(k, width);
    for (Set& row : rows) {
      for (uint64_t n = random.below(40); n > 0; --n) row.push_back(random.below(span));
      row = to_set(row);
      counts.add_soon(Stored(row, width));
    }
    counts.settle();
    EXPECT_TRUE(holds_smallest(counts.at_least(k), in_at_least(rows, k), width));
  });
}

TEST(Counts, ForgetRowsThatAreRemoved) {
  for_each_seed(20, [](Random& random, Width width) {
    const std::vector<Set> rows = random_rows(random, width);
    Counts counts(INT64_MAX, width);
    for (const Set& row : rows) counts.add(Stored::any(random, row, width));
    const size_t removed = random.below(rows.size() + 1);
    for (size_t i = 0; i < removed; ++i) counts.remove(Stored::any(random, rows[i], width));
    const uint64_t k = 1 + random.below(rows.size() - removed + 1);
    EXPECT_TRUE(holds_smallest(counts.at_least(k), in_at_least(std::span(rows).subspan(removed), k),
                               width));
  });
}

}  // namespace
}  // namespace rb::test
