#include "unit/sets.h"

#include <algorithm>
#include <iterator>
#include <numeric>

namespace rb::test {

Set random_lows(Random& random, uint32_t most) {
  const uint32_t notable =
      random.among({1, 2, 3, 4, 24, 32, 33, 64, 65, 2048, 4095, 4096, 4097, 65535, 65536});
  const uint32_t count = std::min<uint32_t>(most, random.one_in(3) ? notable : random.size(most));

  // Runs of random lengths, with gaps that share out the room that the values leave.
  const uint32_t longest_run = random.among({1, 1, 2, 4, 40, 3000, 65536});
  uint32_t room = random.one_in(2) ? kContainerSpan - count
                                   : std::min<uint32_t>(kContainerSpan - count, random.size(65536));
  Member next = random.among<Member>({0, kContainerSpan - count - room});
  Set lows;
  lows.reserve(count);
  while (lows.size() < count) {
    const uint32_t left = count - lows.size();
    const uint32_t length = std::min<uint32_t>(left, 1 + random.below(longest_run));
    uint32_t gap =
        std::min<uint64_t>(room, random.below(2 + uint64_t{room} * (longest_run + 1) / left));
    if (lows.empty() && random.one_in(3)) gap = 0;
    if (length == left && random.one_in(3)) gap = room;
    room -= gap;
    next += gap;
    for (uint32_t i = 0; i < length; ++i) lows.push_back(next++);
  }
  return lows;
}

Key random_key(Random& random, Width width) {
  const Member anchor = random.among<Member>({0, 0, 1ULL << 31, 1ULL << 32, 1ULL << 63});
  const Member member =
      random.one_in(16) ? random.bits() : anchor + (random.below(4) - 2) * kContainerSpan;
  return key_of(member & max_member(width));
}

Set random_set(Random& random, Width width, uint32_t most_per_container) {
  Set keys(random.below(9));
  for (Key& key : keys) key = random_key(random, width);
  Set set;
  for (const Key key : to_set(keys)) {
    for (const Member low : random_lows(random, most_per_container))
      set.push_back(member_of(key, low));
  }
  return set;
}

Set random_scattered_set(Random& random, Width width) {
  const uint64_t longest_step = random.among({1, 2, 20, 50000});
  Key key = random_key(random, width) - random.below(100);
  std::vector<Member> members;
  for (uint64_t left = random.one_in(2) ? random.below(2000) : random.size(600); left > 0; --left) {
    key += 1 + random.below(longest_step);
    const Member first = member_of(key, random.among({0, 1, 7, 65530}));
    for (uint64_t i = random.size(8); i-- > 0;) members.push_back((first + i) & max_member(width));
  }
  return to_set(members);
}

Set random_long_set(Random& random, Width width) {
  Set set;
  Member member = width == Width::Bits64 ? (1ULL << 32) - 40 * kContainerSpan : 0;
  for (Member step = 30; set.size() < 200000; member += 2 + random.below(step)) {
    if (set.size() % 10000 == 0) step = random.among({24, 30, 40, 400});
    set.push_back(member);
  }
  return set;
}

Member random_member_near(Random& random, const Set& set, Width width) {
  const Key key = random_key(random, width);
  Member member =
      set.empty() || random.one_in(4) ? member_of(key, 0) : set[random.below(set.size())];
  if (random.one_in(4)) member = member_of(key_of(member), random.among({0, 4096, 65535}));
  return (member + random.among({-1, 0, 0, 1})) & max_member(width);
}

Set random_partner(Random& random, const Set& set, Width width) {
  switch (random.below(8)) {
    case 0: return set;
    case 1: return combined(Op::Xor, set, {random_member_near(random, set, width)});
    case 2: return combined(Op::Or, set, random_set(random, width));
    case 3: return combined(Op::AndNot, random_set(random, width), set);
    default: return random_set(random, width);
  }
}

Set to_set(std::vector<Member> members) {
  std::sort(members.begin(), members.end());
  members.erase(std::unique(members.begin(), members.end()), members.end());
  return members;
}

Set set_of_range(Range range) {
  Set set(range.empty() ? 0 : range.last - range.first + 1);
  std::iota(set.begin(), set.end(), range.first);
  return set;
}

Set combined(Op op, const Set& left, const Set& right) {
  Set result(left.size() + right.size());
  Member* const out = result.data();
  const Member* end = nullptr;
  switch (op) {
    case Op::And: end = std::ranges::set_intersection(left, right, out).out; break;
    case Op::Or: end = std::ranges::set_union(left, right, out).out; break;
    case Op::Xor: end = std::ranges::set_symmetric_difference(left, right, out).out; break;
    case Op::AndNot: end = std::ranges::set_difference(left, right, out).out; break;
  }
  result.resize(end - out);
  return result;
}

std::string to_text(const Set& set, Width width) {
  std::string text = "{";
  for (const Member member : set) {
    if (text.size() > 1) text += ',';
    text += std::to_string(to_signed(member, width));
  }
  return text + '}';
}

}  // namespace rb::test
