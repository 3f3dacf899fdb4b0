// The operations of trial.h, on sound bitmaps of each shape and on damaged ones.
#include "core/algebra.h"
#include "core/kernels.h"
#include "core/lookup.h"
#include "core/ranges.h"
#include "core/transform.h"
#include "core/writer.h"
#include "unit/expect.h"
#include "unit/stored.h"
#include "unit/trial.h"

namespace rb::test {
namespace {

struct Topic {
  const char* name;
  void (*run)(const Trial& trial);
};

constexpr Topic kTopics[] = {
    {"Algebra", try_algebra},       {"Lookups", try_lookups},       {"Ranges", try_ranges},
    {"Transforms", try_transforms}, {"Aggregates", try_aggregates}, {"Statistics", try_statistics},
    {"Toolkit", try_toolkit},       {"Output", try_output},
};

class Operations : public testing::TestWithParam<Topic> {
 protected:
  static void run(Random& random, Width width, const Set& left, const Set& right) {
    GetParam().run({random, Stored::any(random, left, width), Stored::any(random, right, width),
                    Trial::Sets{left, right}});
  }
};

INSTANTIATE_TEST_SUITE_P(, Operations, testing::ValuesIn(kTopics),
                         [](const auto& topic) { return topic.param.name; });

TEST_P(Operations, AgreeWithPlainSets) {
  for_each_seed(400, [](Random& random, Width width) {
    const Set left = random_set(random, width, random.one_in(10) ? 65536 : 6000);
    run(random, width, left, random_partner(random, left, width));
  });
}

TEST_P(Operations, AgreeOnFewMembersUnderOneKey) {
  for_each_seed(300, [](Random& random, Width width) {
    const Member base = member_of(random_key(random, width), random.among({0, 65536 - 48}));
    const auto few = [&] {
      Set members(random.size(2 * kMaxFew));
      for (Member& member : members) member = base + random.below(48);
      return to_set(members);
    };
    const Set left = few();
    const Set right = few();
    GetParam().run({random, Stored(encode(left, width, Form::NoRuns), width),
                    Stored(encode(right, width, Form::NoRuns), width), Trial::Sets{left, right}});
  });
}

TEST_P(Operations, AgreeOverManyContainers) {
  for_each_seed(36, [](Random& random, Width width) {
    const Set left = random_scattered_set(random, width);
    run(random, width, left,
        combined(random.one_of(kOps), random_scattered_set(random, width), left));
  });
}

TEST_P(Operations, StreamValuesLongerThanTheWindow) {
  for_each_seed(2, [](Random& random, Width width) {
    const Trial::Sets sets{random_long_set(random, width), random_long_set(random, width)};
    const ByteString bytes = encode(sets.left, width);
    ASSERT_GT(bytes.size(), Source::kWindowSize);
    GetParam().run({random, Stored(bytes, width, Access::Streamed),
                    Stored(encode(sets.right, width), width, Access::Streamed), sets});
  });
}

TEST(DamagedBytes, GiveAnErrorOrConsistentAnswers) {
  for_each_seed(2500, [](Random& random, Width width) {
    const Set left = random_set(random, width, random.among({3, 40, 40, 6000}));
    const Set right = random.one_in(2) ? left : random_set(random, width, 40);
    ByteString a = encode(left, width, random.one_of(kForms));
    ByteString b = encode(right, width, random.one_of(kForms));
    damage(random, a);
    if (random.one_in(3)) std::swap(a, b);
    try_everything(random, Stored(a, width, random.one_of(kAccesses)),
                   Stored(b, width, random.one_of(kAccesses)));
  });
}

TEST(Results, KeepSmallestFormsSmallest) {
  for_each_seed(100, [](Random& random, Width width) {
    const Set left = random_set(random, width);
    const Set right = random_partner(random, left, width);
    const Stored a(left, width);
    const Member first = random_member_near(random, left, width);
    const Range range{first, first + std::min(random.size(70000), max_member(width) - first)};
    const auto is_smallest = [&](const Blob& blob) {
      return bytes_of(blob) == bytes_of(optimize(Bitmap(blob.bytes(), width)));
    };
    for (const Op op : kOps) {
      EXPECT_TRUE(is_smallest(combine(op, a, Stored(right, width))));
      EXPECT_TRUE(is_smallest(combine(op, a, range)));
    }
    EXPECT_TRUE(is_smallest(shift(a, random.size(200000))));
    EXPECT_TRUE(is_smallest(select(a, {0, first}, {random.size(9000), random.size(90), false})));
  });
}

TEST(Results, SpanEveryMemberOf32Bits) {
  constexpr uint64_t kAll = 1ULL << 32;
  for (const Width width : kWidths) {
    const Blob filled = combine(Op::Or, Stored(Set{}, width), {0, kAll - 1});
    const Bitmap all(filled.bytes(), width);
    EXPECT_EQ(cardinality(all), kAll);
    EXPECT_EQ(count_in_range(all, {1, kAll - 2}), kAll - 2);
    EXPECT_EQ(index_of(all, kAll - 1), kAll - 1);
    EXPECT_EQ(member_at(all, kAll - 1), kAll - 1);
    EXPECT_EQ(count_combined(Op::Xor, all, Stored(Set{7}, width)), kAll - 1);
    EXPECT_TRUE(holds(combine(Op::Xor, all, Range{1, kAll - 2}), {0, kAll - 1}, width));
    EXPECT_TRUE(holds(select(all, {0, max_member(width)}, {1, 1, true}), {kAll - 2}, width));
    EXPECT_TRUE(holds(shift(all, 2 - Distance{kAll}), {0, 1}, width));
  }
}

TEST(Results, RefuseAVastRangeBeforeAllocating) {
  for (const Op op : {Op::Or, Op::Xor}) {
    for (const Member last : {Member{1} << 43, Member{INT64_MAX}, Member{UINT64_MAX}}) {
      EXPECT_FAULT(combine(op, Stored(Set{1}, Width::Bits64), {0, last}), Fault::TooLarge, "1 GB");
    }
  }
  EXPECT_LT(peak_bytes(), 4096);
}

// 600 MB that are never in memory: one bucket again and again, under rising high halves.
class VastBitmap {
 public:
  explicit VastBitmap(BucketHigh first) : first_(first) {}

  Bitmap bitmap() {
    const size_t size = sizeof(BucketCount) + kBuckets * bucket_.size();
    return {Source(size, fetch, this, window_.data()), Width::Bits64};
  }

 private:
  static constexpr BucketCount kBuckets = 75'000;

  static ByteString one_bucket() {
    Set members;
    for (Member member = 0; member < 10'000; member += 2) members.push_back(member);
    const ByteString bytes = encode(members, Width::Bits64);
    return {bytes.begin() + sizeof(BucketCount), bytes.end()};
  }

  static void fetch(void* origin, size_t offset, std::span<uint8_t> into) {
    auto& self = *static_cast<VastBitmap*>(origin);
    uint8_t count[sizeof(BucketCount)];
    store(count, kBuckets);
    while (!into.empty()) {
      Bytes part = Bytes(count).subspan(std::min(offset, sizeof count));
      if (part.empty()) {
        const size_t at = offset - sizeof count;
        store<BucketHigh>(self.bucket_.data(), self.first_ + at / self.bucket_.size());
        part = Bytes(self.bucket_).subspan(at % self.bucket_.size());
      }
      const size_t size = std::min(part.size(), into.size());
      std::copy_n(part.data(), size, into.data());
      into = into.subspan(size);
      offset += size;
    }
  }

  BucketHigh first_;
  ByteString bucket_ = one_bucket();
  ByteString window_ = ByteString(Source::kWindowSize);
};

TEST(Results, RefuseAVastUnionBeforeAllocating) {
  VastBitmap low(0);
  VastBitmap high(100'000);
  choose_kernels(available_simd());
  EXPECT_FAULT(combine(Op::Or, low.bitmap(), high.bitmap()), Fault::TooLarge, "1 GB");
  EXPECT_LT(peak_bytes(), 4096);
  EXPECT_TRUE(holds(combine(Op::And, low.bitmap(), high.bitmap()), {}, Width::Bits64));
}

TEST(Results, WriteASingleMemberAsAnyOtherSet) {
  for_each_seed(50, [](Random& random, Width width) {
    const Member member = random_member_near(random, {}, width);
    EXPECT_TRUE(holds_smallest(singleton(member, width), {member}, width));
  });
}

}  // namespace
}  // namespace rb::test
