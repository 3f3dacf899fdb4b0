// Every kernel at every level, against plain sets. Where the portable level has no loop of its own
// it calls CRoaring, so that is held to the same answers.
#include "core/kernels.h"

#include "core/conversion.h"
#include "unit/expect.h"
#include "unit/stored.h"

namespace rb::test {
namespace {

class Kernel : public testing::TestWithParam<Simd> {
 protected:
  void SetUp() override {
    if (GetParam() > available_simd()) GTEST_SKIP() << "the processor lacks these instructions";
  }

  // Calls `check(random, left, right)` with the values of two containers.
  static void for_each_pair(uint64_t count, uint32_t most_left, uint32_t most_right,
                            const std::function<void(Random&, const Set&, const Set&)>& check) {
    for_each_seed(count, [&](Random& random, Width /*width*/) {
      choose_kernels(GetParam());
      const Set left = random_lows(random, most_left);
      Set right = random_lows(random, most_right);
      if (random.one_in(3)) right = combined(random.among({Op::Or, Op::Xor}), left, right);
      if (right.empty() || random.one_in(16)) right = left;
      right.resize(std::min<size_t>(right.size(), most_right));
      check(random, left, right);
    });
  }
};

std::string level_name(const testing::TestParamInfo<Simd>& level) {
  return std::array{"None", "Avx2", "Avx512"}[level.index];
}

INSTANTIATE_TEST_SUITE_P(, Kernel, testing::Values(Simd::None, Simd::Avx2, Simd::Avx512),
                         level_name);

StoredContainer stored(Random& random, const Set& lows, Kind kind) {
  return {lows, kind, random.one_in(2)};
}

// What `write(out)` gives, in no more room than kernels are promised.
Set written(size_t most, const std::function<uint32_t(Low*)>& write) {
  std::vector<Low> out(most + kValueSlack);
  return {out.begin(), out.begin() + write(out.data())};
}

ByteString bitset_bytes(const std::vector<uint64_t>& words) {
  const auto* first = reinterpret_cast<const uint8_t*>(words.data());
  return {first, first + kBitsetBytes};
}

size_t run_count(const Set& lows) { return encode_container(lows, Kind::Runs).size() / 4; }

TEST_P(Kernel, FindsAnyDescentInAnArray) {
  for (size_t size = 1; size <= 100; ++size) {
    choose_kernels(GetParam());
    const Set lows = set_of_range({32768 - size / 2, 32767 - size / 2 + size});
    EXPECT_TRUE(is_ascending(StoredContainer(lows, Kind::Array, size % 2)->values()));
    for (size_t i = 1; i < size; ++i) {
      Set wrong = lows;
      wrong[i] = i % 2 == 0 ? wrong[i - 1] : 0;
      EXPECT_FALSE(is_ascending(StoredContainer(wrong, Kind::Array, size % 2)->values()));
    }
    const StoredContainer repeats(Set(size, 7), Kind::Array, size % 2);
    EXPECT_EQ(kernels->count_descents(repeats->values()), size - 1);
  }
}

TEST_P(Kernel, MatchesFewValuesThatAscend) {
  for_each_pair(400, kMaxFew, kMaxFew, [](Random& random, const Set& left, const Set& right) {
    const auto match = [&](const Set& values, const Set& other) {
      return kernels->match_few(stored(random, values, Kind::Array)->values(),
                                stored(random, other, Kind::Array)->values());
    };
    uint64_t expected = 0;
    for (size_t i = 0; i < left.size(); ++i) {
      expected |= uint64_t{std::ranges::binary_search(right, left[i])} << i;
    }
    EXPECT_EQ(match(left, right), expected);

    if (left.size() == 1) return;
    Set wrong = left;
    const size_t place = 1 + random.below(left.size() - 1);
    wrong[place] = wrong[place - 1];
    EXPECT_EQ(match(wrong, right), kDisordered);
    EXPECT_EQ(match(right, wrong), kDisordered);
  });
}

TEST_P(Kernel, FiltersAndCountsArrays) {
  for_each_pair(400, 4096, 4096, [](Random& random, const Set& left, const Set& right) {
    const StoredContainer array = stored(random, left, Kind::Array);
    const StoredContainer other = stored(random, right, Kind::Array);
    const StoredContainer bitset = stored(random, right, Kind::Bitset);
    const StoredContainer runs = stored(random, right, Kind::Runs);
    const Values values = array->values();

    EXPECT_TRUE(is_ascending(values));
    EXPECT_EQ(kernels->count_array_runs(values), run_count(left));
    EXPECT_EQ(kernels->count_in_bitset(values, bitset->words()),
              combined(Op::And, left, right).size());
    for (const Op op : {Op::And, Op::AndNot}) {
      const auto filtered = [&](auto kernel, auto by) {
        return written(left.size(), [&](Low* out) { return kernel(op, values, by, out); });
      };
      const Set expected = combined(op, left, right);
      EXPECT_EQ(filtered(kernels->filter_by_array, other->values()), expected);
      EXPECT_EQ(filtered(kernels->filter_by_bitset, bitset->words()), expected);
      EXPECT_EQ(filtered(kernels->filter_by_runs, runs->runs()), expected);
    }
  });
}

TEST_P(Kernel, MergesArrays) {
  for_each_pair(600, 2048, 2048, [](Random& random, const Set& left, const Set& right) {
    const StoredContainer a = stored(random, left, Kind::Array);
    const StoredContainer b = stored(random, right, Kind::Array);
    for (const Op op : {Op::Or, Op::Xor}) {
      const auto merge = [&](Low* out) {
        return kernels->merge_arrays(op, a->values(), b->values(), out);
      };
      EXPECT_EQ(written(left.size() + right.size(), merge), combined(op, left, right));
    }
  });
}

TEST_P(Kernel, AppliesUnsortedValuesToABitset) {
  for_each_pair(100, 20000, 4096, [](Random& random, const Set& left, const Set& right) {
    std::vector<Member> values = right;
    if (random.one_in(2)) random.shuffle(values);
    for (const Op op : {Op::Or, Op::Xor, Op::AndNot}) {
      std::vector<uint64_t> words(kBitsetWords);
      std::memcpy(words.data(), encode_container(left, Kind::Bitset).data(), kBitsetBytes);
      kernels->apply_values(op, stored(random, values, Kind::Array)->values(), words.data());
      EXPECT_EQ(bitset_bytes(words), encode_container(combined(op, left, right), Kind::Bitset));
    }
  });
}

TEST_P(Kernel, AppliesArraysToABitsetEach) {
  for_each_pair(60, 40, 40, [](Random& random, const Set& first, const Set& second) {
    std::vector<Member> values = first;
    values.insert(values.end(), second.begin(), second.end());
    std::vector<uint8_t> is_last(values.size());
    is_last[first.size() - 1] = is_last.back() = 1;
    for (const Op op : {Op::Or, Op::Xor}) {
      std::vector<uint64_t> empty(kBitsetWords);
      std::vector<uint64_t> filled(kBitsetWords);
      std::memcpy(filled.data(), encode_container(first, Kind::Bitset).data(), kBitsetBytes);
      uint64_t* const bitsets[] = {empty.data(), filled.data()};
      kernels->apply_to_each(op, stored(random, values, Kind::Array)->values(), is_last.data(),
                             bitsets);
      EXPECT_EQ(bitset_bytes(empty), encode_container(first, Kind::Bitset));
      EXPECT_EQ(bitset_bytes(filled), encode_container(combined(op, first, second), Kind::Bitset));
    }
  });
}

TEST_P(Kernel, CountsCombinesAndListsBitsets) {
  for_each_pair(80, 65536, 65536, [](Random& random, const Set& left, const Set& right) {
    const StoredContainer a = stored(random, left, Kind::Bitset);
    const StoredContainer b = stored(random, right, Kind::Bitset);

    for (const uint32_t words : {0U, 1U, 7U, 8U, 65U, 1023U, 1024U}) {
      EXPECT_EQ(kernels->count_bits(a->words(), words),
                std::ranges::lower_bound(left, 64 * words) - left.begin());
    }
    EXPECT_EQ(kernels->count_common_bits(a->words(), b->words()),
              combined(Op::And, left, right).size());
    EXPECT_EQ(kernels->take_census(a->words()).values, left.size());
    EXPECT_EQ(kernels->take_census(a->words()).runs, run_count(left));
    EXPECT_EQ(written(left.size(), [&](Low* out) { return kernels->list_bits(a->words(), out); }),
              left);
    for (const Op op : kOps) {
      std::vector<uint64_t> out(kBitsetWords);
      kernels->combine_bitsets(op, a->words(), b->words(), reinterpret_cast<Word*>(out.data()));
      EXPECT_EQ(bitset_bytes(out), encode_container(combined(op, left, right), Kind::Bitset));
    }
  });
}

TEST_P(Kernel, ChecksCountsAndListsRuns) {
  for_each_pair(120, 65536, 65536, [](Random& random, const Set& left, const Set& right) {
    const StoredContainer a = stored(random, left, Kind::Runs);
    const Runs runs = a->runs();

    EXPECT_TRUE(kernels->are_apart(runs));
    EXPECT_EQ(kernels->count_run_values(runs), left.size());
    EXPECT_EQ(kernels->count_common_runs(runs, stored(random, right, Kind::Runs)->runs()),
              combined(Op::And, left, right).size());
    const auto list = [&](Low* out) { return kernels->list_run_values(runs, out), left.size(); };
    EXPECT_EQ(written(left.size(), list), left);

    if (runs.size() == 1) return;
    std::vector<rb::Run> touching(runs.begin(), runs.end());
    const size_t i = random.below(runs.size() - 1);
    touching[i] = rb::Run::between(runs[i].first, runs[i + 1].first - random.below(2));
    EXPECT_FALSE(kernels->are_apart(touching));
  });
}

TEST_P(Kernel, FindsDisorderInADirectory) {
  for_each_seed(60, [](Random& random, Width /*width*/) {
    choose_kernels(GetParam());
    const Set set = random.one_in(2) ? random_scattered_set(random, Width::Bits32)
                                     : random_set(random, Width::Bits32);
    const ByteString bytes = encode(set, Width::Bits32, random.one_of(kForms));
    Directory directory;
    ASSERT_EQ(read_directory(Source(bytes), 0, directory), nullptr);
    if (directory.count < 4) return;
    EXPECT_TRUE(kernels->is_orderly(directory));

    const size_t i = random.below(directory.count - 1);
    std::vector descriptors(directory.descriptors, directory.descriptors + directory.count);
    descriptors[i + 1].key = descriptors[i].key;
    Directory wrong = directory;
    wrong.descriptors = descriptors.data();
    EXPECT_FALSE(kernels->is_orderly(wrong));

    // The directory does not say how long a run container is.
    std::vector offsets(directory.offsets, directory.offsets + directory.count);
    offsets[i + 1] = directory.is_runs(i) ? offsets[i].value : offsets[i + 1] - 1;
    wrong = directory;
    wrong.offsets = offsets.data();
    EXPECT_FALSE(kernels->is_orderly(wrong));
  });
}

}  // namespace
}  // namespace rb::test
