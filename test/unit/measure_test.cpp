// A result past 1 GB is refused before its memory is taken.
#include "core/measure.h"

#include "core/algebra.h"
#include "core/formula.h"
#include "core/transform.h"
#include "formats/java_tree.h"
#include "unit/expect.h"
#include "unit/stored.h"

namespace rb::test {
namespace {

// Buckets of 256 MB that are made up as they are read: every other key has every other value.
class Vast {
 public:
  Vast(BucketHigh first, BucketCount count) {
    for (BucketHigh high = first; high < first + count; ++high) {
      Blob head;
      if (high == first) head.put(count);
      head.put(high);
      head.put(kCookieWithoutRuns);
      head.put(kLayout.count);
      for (uint32_t i = 0; i < kLayout.count; ++i) head.put(2 * i | 32767U << 16);
      for (uint32_t i = 0; i < kLayout.count; ++i) head.put(kLayout.size() + i * kBitsetBytes);
      heads_.emplace_back(size_, bytes_of(head));
      size_ += head.size() + size_t{kLayout.count} * kBitsetBytes;
      head.release();
    }
  }

  Bitmap bitmap() { return {Source(size_, fetch, this, window_.data()), Width::Bits64}; }

 private:
  static constexpr DirectoryLayout kLayout{kContainerSpan / 2, false};

  static void fetch(void* self, size_t offset, std::span<uint8_t> into) {
    std::memset(into.data(), 0x55, into.size());
    for (const auto& [start, head] : static_cast<Vast*>(self)->heads_) {
      const size_t end = std::min(offset + into.size(), start + head.size());
      for (size_t at = std::max(offset, start); at < end; ++at)
        into[at - offset] = head[at - start];
    }
  }

  std::vector<std::pair<size_t, ByteString>> heads_;
  size_t size_ = 0;
  ByteString window_ = ByteString(Source::kWindowSize);
};

void expect_refused(const std::function<void()>& work) {
  release_all();
  const auto raised = raised_by(work);
  EXPECT_TRUE(raised && raised->fault == Fault::TooLarge);
  EXPECT_LT(peak_bytes(), size_t{2} << 20);
}

TEST(DryRun, RefusesWhatOperationsWouldMake) {
  Vast low(0, 2);
  Vast high(2, 2);
  expect_refused([&] { combine(Op::Or, low.bitmap(), high.bitmap()); });
  expect_refused([&] { combine(Op::Xor, high.bitmap(), low.bitmap()); });
  expect_refused([&] { shift(low.bitmap(), kContainerSpan / 2); });
  expect_refused([&] {
    const Stored empty(Set{}, Width::Bits64);
    const Bitmap both[] = {low.bitmap(), high.bitmap()};
    const Bitmap* const operands[] = {&both[0], &both[1], &empty.bitmap()};
    evaluate({"ab|c-", operands});
  });
}

TEST(DryRun, RefusesAJavaTree) {
  Vast vast(0, 4);
  expect_refused([&] { formats::write_java_tree(vast.bitmap(), {}); });
}

TEST(DryRun, CountsExactlyWhatAJavaTreeTakes) {
  for_each_seed(200, [](Random& random, Width width) {
    Set members = random_set(random, width);
    // Forks at every byte of the key, into nodes of every type.
    const Member mask = (random.bits() >> random.below(40)) & max_member(width);
    for (size_t left = random.size(3000); left > 0; --left) members.push_back(random.bits() & mask);
    const Stored stored = Stored::any(random, to_set(members), width);
    EXPECT_EQ(formats::java_tree_size(stored), formats::write_java_tree(stored, {}).size());
  });
}

TEST(DryRun, LetsPassWhatFits) {
  Vast low(0, 3);
  Vast high(3, 3);
  EXPECT_TRUE(holds(combine(Op::And, low.bitmap(), high.bitmap()), {}, Width::Bits64));
}

TEST(DryRun, CountsExactlyWhatAWriterWrites) {
  for_each_seed(60, [](Random& random, Width width) {
    const Stored stored =
        Stored::any(random, combined(Op::Or, random_set(random, width), {7}), width);
    const size_t size = copy_of(stored).size();
    Measure at_once(width);
    Cursor whole(stored);
    at_once.append_until(whole, kEndKey);
    EXPECT_EQ(at_once.size(), size);

    Measure in_steps(width);
    for (Cursor step(stored); !step.done(); step.next())
      in_steps.append(step.key(), step.container());
    EXPECT_EQ(in_steps.size(), size);
  });
}

}  // namespace
}  // namespace rb::test
