#include "unit/expect.h"

#include <algorithm>

#include "core/kernels.h"
#include "unit/oracle.h"

namespace rb::test {

namespace {

using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

class MemoryReset : public testing::EmptyTestEventListener {
  void OnTestEnd(const testing::TestInfo& /*test*/) override { release_all(); }
};

const bool kResetsMemory =
    (testing::UnitTest::GetInstance()->listeners().Append(new MemoryReset), true);

}  // namespace

AssertionResult is_fault(const std::optional<Raised>& raised, Fault fault, std::string_view words) {
  if (!raised) return AssertionFailure() << "nothing failed";
  const std::string text = raised->message + '\n' + raised->detail + '\n' + raised->hint;
  if (raised->fault == fault && text.find(words) != std::string::npos) return AssertionSuccess();
  return AssertionFailure() << "fault " << static_cast<int>(raised->fault) << ": " << text;
}

AssertionResult holds(const Blob& blob, const Set& set, Width width) {
  const std::optional<Reading> reading = read_with_croaring(blob.bytes(), width);
  if (!reading) return AssertionFailure() << "CRoaring refuses the bytes";
  if (reading->members != set) {
    const auto difference = std::ranges::mismatch(reading->members, set);
    return AssertionFailure() << reading->members.size() << " members for " << set.size()
                              << ", differing from index " << difference.in2 - set.begin();
  }
  if (!std::ranges::equal(reading->rewritten, blob.bytes())) {
    return AssertionFailure() << "CRoaring writes the same containers differently";
  }
  return AssertionSuccess();
}

AssertionResult holds_smallest(const Blob& blob, const Set& set, Width width) {
  if (std::ranges::equal(blob.bytes(), encode(set, width))) return AssertionSuccess();
  const AssertionResult result = holds(blob, set, width);
  return result ? AssertionFailure() << "a container is not in its smallest form" : result;
}

AssertionResult holds_smallest(Container container, const Set& lows) {
  if (container.cardinality != lows.size()) {
    return AssertionFailure() << container.cardinality << " values for " << lows.size();
  }
  if (lows.empty()) return AssertionSuccess();
  Kind kind = lows.size() <= 4096 ? Kind::Array : Kind::Bitset;
  if (2 + encode_container(lows, Kind::Runs).size() < std::min<size_t>(2 * lows.size(), 8192)) {
    kind = Kind::Runs;
  }
  if (container.kind != kind) return AssertionFailure() << "not in its smallest form";
  const auto* bytes = static_cast<const uint8_t*>(container.data);
  if (ByteString(bytes, bytes + container.size()) != encode_container(lows, kind)) {
    return AssertionFailure() << "the values differ";
  }
  return AssertionSuccess();
}

void for_each_seed(uint64_t count, const std::function<void(Random&, Width)>& check) {
  const uint64_t round =
      GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;
  for (uint64_t i = 0; i < count && !testing::Test::HasFailure(); ++i) {
    const uint64_t seed = round * count + i;
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random(seed);
    choose_kernels(static_cast<Simd>(seed / 2 % 3));
    check(random, kWidths[seed % 2]);
    release_all();
  }
}

}  // namespace rb::test
