// Plain sets, drawn at random and combined without the engine's help.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "core/bitmap.h"
#include "core/operation.h"

namespace rb::test {

// Ascending, without repeats.
using Set = std::vector<Member>;
using ByteString = std::vector<uint8_t>;

constexpr Width kWidths[] = {Width::Bits32, Width::Bits64};
constexpr Op kOps[] = {Op::And, Op::Or, Op::Xor, Op::AndNot};
constexpr Kind kKinds[] = {Kind::Array, Kind::Bitset, Kind::Runs};

// The standard's distributions differ between libraries, and a seed should mean one thing.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t bits() { return engine_(); }
  uint64_t below(uint64_t bound) { return bits() % bound; }
  bool one_in(uint64_t chances) { return below(chances) == 0; }

  // From 1 to `most`, with every order of magnitude as likely as the next.
  uint64_t size(uint64_t most) {
    return 1 + below(std::max<uint64_t>(1, most >> below(std::bit_width(most))));
  }

  template <class T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  template <class T, size_t count>
  T one_of(const T (&choices)[count]) {
    return choices[below(count)];
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  std::mt19937_64 engine_;
};

// The values of one container, `most` at most and one at least: scattered, in runs or mixed, and
// often of a size or at a place where the engine changes course.
Set random_lows(Random& random, uint32_t most = kContainerSpan);

// Most keys are near 0, 2^31, 2^32, 2^63 or the top, so that two sets share some.
Key random_key(Random& random, Width width);
Set random_set(Random& random, Width width, uint32_t most_per_container = 6000);

// Up to thousands of small containers, under adjacent or distant keys.
Set random_scattered_set(Random& random, Width width);

// Takes more bytes than a Source's window holds.
Set random_long_set(Random& random, Width width);

// A member of the set, a neighbour of one, or a place at the edge of a container.
Member random_member_near(Random& random, const Set& set, Width width);

// Unrelated sets are seldom equal, nested or disjoint; this one often is.
Set random_partner(Random& random, const Set& set, Width width);

Set to_set(std::vector<Member> members);
Set set_of_range(Range range);
Set combined(Op op, const Set& left, const Set& right);

template <class T, class More>
void append(std::vector<T>& items, const More& more) {
  items.insert(items.end(), more.begin(), more.end());
}

// As SQL prints it: {1,2,-1}.
std::string to_text(const Set& set, Width width);

inline ByteString bytes_of(const Blob& blob) { return {blob.data(), blob.data() + blob.size()}; }

}  // namespace rb::test
