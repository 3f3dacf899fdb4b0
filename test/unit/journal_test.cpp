#include "core/journal.h"

#include "core/transform.h"
#include "unit/expect.h"
#include "unit/stored.h"

namespace rb::test {
namespace {

Blob blob_of(const ByteString& bytes) {
  Blob blob;
  blob.append(bytes);
  return blob;
}

// Of about 2 bytes a member.
Set spaced(size_t count) {
  Set set;
  for (size_t i = 0; i < count; ++i) set.push_back(100 * i);
  return set;
}

Journal journal_of(const Set& set, Width width) { return {blob_of(encode(set, width)), width}; }

TEST(Journal, EachLengthKeepsItsSet) {
  for_each_seed(30, [](Random& random, Width width) {
    const Op op = random.among({Op::Or, Op::Xor, Op::AndNot});
    std::vector<Set> sets{combined(Op::Or, spaced(20000), random_set(random, width))};
    Journal journal = journal_of(sets[0], width);
    Set change;
    for (size_t count = random.size(12); count > 0; --count) {
      if (change.empty() || !random.one_in(4)) change = random_set(random, width, 8);
      change = combined(Op::Or, change, {random_member_near(random, sets.back(), width)});
      ASSERT_TRUE(journal.try_append(op, Stored::any(random, change, width)));
      sets.push_back(combined(op, sets.back(), change));
    }
    EXPECT_TRUE(holds(copy_of(journal.base()), sets[0], width));
    for (size_t length = 1; length < sets.size(); ++length) {
      EXPECT_TRUE(holds(copy_of(journal.replay(length).base()), sets[length], width));
    }
  });
}

TEST(Journal, DeclinesAnotherOperationAndALargeChange) {
  Journal journal = journal_of(spaced(8000), Width::Bits32);
  EXPECT_FALSE(journal.try_append(Op::Or, Stored(spaced(2000), Width::Bits32)));
  EXPECT_TRUE(journal.try_append(Op::AndNot, Stored(Set{100}, Width::Bits32)));
  EXPECT_FALSE(journal.try_append(Op::Or, Stored(Set{100}, Width::Bits32)));
  EXPECT_EQ(journal.length(), 1);
}

TEST(Journal, FillsUpInProportionToItsBase) {
  Journal journal = journal_of(spaced(50000), Width::Bits32);
  const size_t base_size = journal.base().source.size();
  while (journal.length() < base_size &&
         journal.try_append(Op::Or, Stored(Set{1}, Width::Bits32))) {
  }
  EXPECT_GT(journal.length(), base_size / 100);
  EXPECT_LT(peak_bytes(), 4 * base_size);
}

TEST(Journal, NeverPutsOffAnError) {
  const auto disordered = [](const Set& set) {
    ByteString bytes = encode(set, Width::Bits32);
    std::swap_ranges(bytes.end() - 4, bytes.end() - 2, bytes.end() - 2);
    return bytes;
  };
  Journal damaged(blob_of(disordered(spaced(8000))), Width::Bits32);
  EXPECT_FALSE(damaged.try_append(Op::Or, Stored(Set{1}, Width::Bits32)));

  Journal sound = journal_of(spaced(8000), Width::Bits32);
  EXPECT_FAULT(sound.try_append(Op::Or, Stored(disordered({1, 5}), Width::Bits32)),
               Fault::DamagedValue, "out of order");
  EXPECT_EQ(sound.length(), 0);
}

}  // namespace
}  // namespace rb::test
