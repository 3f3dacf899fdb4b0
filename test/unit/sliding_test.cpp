#include "core/sliding.h"

#include <deque>

#include "unit/expect.h"
#include "unit/stored.h"

namespace rb::test {
namespace {

TEST(SlidingWindow, AgreesWithFoldingTheFrame) {
  for_each_seed(60, [](Random& random, Width width) {
    const Op op = random.among({Op::And, Op::Or, Op::Xor});
    const uint32_t most = random.among({10, 300, 300, 6000});
    const Set usual = random_set(random, width, most);
    SlidingWindow window(op, width);
    std::deque<Set> frame;
    for (int step = 0; step < 30; ++step) {
      if (frame.size() > random.below(7)) {
        window.pop();
        frame.pop_front();
      } else {
        frame.push_back(combined(Op::Xor, usual, random_set(random, width, most)));
        window.push(Stored::any(random, frame.back(), width));
      }
      ASSERT_EQ(window.empty(), frame.empty());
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
    }
    EXPECT_LT(peak_bytes(), 8192);
    release_all();
  }
}

}  // namespace
}  // namespace rb::test
