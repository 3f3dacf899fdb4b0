#include "core/formula.h"

#include <deque>

#include "unit/expect.h"
#include "unit/stored.h"

namespace rb::test {
namespace {

// Appends a random tree over `sets` to `program`, and returns its value.
Set grow(Random& random, std::span<const Set> sets, char first_letter, std::string& program) {
  if (sets.size() == 1) {
    program += first_letter;
    return sets[0];
  }
  const size_t split = 1 + random.below(sets.size() - 1);
  const Set left = grow(random, sets.first(split), first_letter, program);
  const Set right =
      grow(random, sets.subspan(split), static_cast<char>(first_letter + split), program);
  const Op op = random.one_of(kOps);
  program += kOpSymbols[static_cast<size_t>(op)];
  return combined(op, left, right);
}

TEST(Formula, AgreesWithPlainSets) {
  for_each_seed(300, [](Random& random, Width width) {
    std::vector<Set> sets{random.one_in(20) ? random_scattered_set(random, width)
                                            : random_set(random, width)};
    for (uint64_t more = 1 + random.below(kMaxFormulaOperands - 1); more > 0; --more) {
      sets.push_back(random_partner(random, sets[random.below(sets.size())], width));
    }
    std::deque<Stored> stored;
    std::vector<const Bitmap*> operands;
    for (const Set& set : sets) {
      stored.emplace_back(encode(set, width, random.one_of(kForms)), width,
                          random.one_of(kAccesses));
      operands.push_back(&stored.back().bitmap());
    }
    std::string program;
    const Set expected = grow(random, sets, 'a', program);
    EXPECT_TRUE(holds(evaluate({program, operands}), expected, width)) << program;
    EXPECT_EQ(count({program, operands}), expected.size()) << program;
  });
}

TEST(Formula, RefusesAProgramThatDoesNotFit) {
  const Stored set(Set{1}, Width::Bits32);
  const Bitmap* const three[] = {&set.bitmap(), &set.bitmap(), &set.bitmap()};
  for (const char* program :
       {"", "a", "ab&", "abc&", "ab&&c", "ab&c|d|", "ac&b|", "ab&b|", "ab+c|", "AB&C|", "ab& c|"}) {
    EXPECT_FAULT(evaluate({program, three}), Fault::InvalidParameter, "postfix") << program;
    EXPECT_FAULT(count({program, three}), Fault::InvalidParameter, "postfix") << program;
  }
  EXPECT_FALSE(is_formula("a", 1));
  EXPECT_TRUE(is_formula("abcdefgh&&&&&&&", 8));
  EXPECT_FALSE(is_formula("abcdefghi&&&&&&&&", 9));
}

}  // namespace
}  // namespace rb::test
