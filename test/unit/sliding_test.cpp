#include "core/sliding.h"

#include <deque>

#include "unit/expect.h"
#include "unit/stored.h"

namespace rb::test {
namespace {

TEST(SlidingWindow, AgreesWithFoldingTheFrame) {
  for_each_seed(60, [](Random& random, Width width) {
    const Op op = random.among({Op::And, Op::Or, Op::Xor});
    const uint32_t most = random.among({10, 10, 300, 6000});
    const size_t pace = most == 10 ? 24 : 4;
    const Set usual = random_set(random, width, most);
    SlidingWindow window(op, width);
    std::deque<Set> frame;
    for (int step = 0; step < 30; ++step) {
      for (size_t count = random.size(pace) - 1; count > 0; --count) {
        frame.push_back(combined(Op::Xor, usual, random_set(random, width, most)));
        window.push(Stored::any(random, frame.back(), width));
      }
      for (size_t count = random.size(pace + 1) - 1; count > 0 && !frame.empty(); --count) {
        window.pop();
        frame.pop_front();
      }
      ASSERT_EQ(window.empty(), frame.empty());
      if (random.one_in(5)) continue;
      window.settle();
      if (frame.empty()) continue;

      Set expected = frame.front();
      for (size_t i = 1; i < frame.size(); ++i) expected = combined(op, expected, frame[i]);
      EXPECT_TRUE(holds(window.result(), expected, width));
      EXPECT_EQ(window.cardinality(), expected.size());
    }
  });
}

TEST(SlidingWindow, KeepsNoMemoryForRowsThatLeft) {
  for (const Op op : {Op::And, Op::Or, Op::Xor}) {
    SlidingWindow window(op, Width::Bits32);
    for (Member row = 0; row < 2000; ++row) {
      window.push(Stored(Set{0, row + 1, (row + 1) << 16}, Width::Bits32));
      if (row >= 5) window.pop();
      if (row % 7 < 4) window.settle();
    }
    EXPECT_LT(peak_bytes(), 8192);
    release_all();
  }
}

// With rows that have nothing in common, keeping a sum for each would take the square of this.
TEST(SlidingWindow, TakesMemoryInProportionToTheFrame) {
  constexpr size_t kFrame = 200;
  constexpr size_t kRowMembers = 500;
  for (const size_t pace : {1, 8}) {
    SlidingWindow window(Op::Or, Width::Bits32);
    for (size_t row = 0; row < 4 * kFrame; ++row) {
      Set members;
      for (size_t i = 0; i < kRowMembers; ++i) members.push_back((row << 16) + 2 * i);
      if (row >= kFrame) window.pop();
      window.push(Stored(members, Width::Bits32));
      if (row % pace == 0) window.settle();
    }
    EXPECT_LT(peak_bytes(), 6 * kFrame * kRowMembers * sizeof(uint16_t));
    release_all();
  }
}

}  // namespace
}  // namespace rb::test
