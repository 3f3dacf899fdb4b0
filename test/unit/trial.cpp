#include "unit/trial.h"

#include <cmath>

#include "core/accumulator.h"
#include "core/algebra.h"
#include "core/descent.h"
#include "core/formula.h"
#include "core/hash.h"
#include "core/listing.h"
#include "core/lookup.h"
#include "core/order.h"
#include "core/ranges.h"
#include "core/sliding.h"
#include "core/transform.h"
#include "formats/foreign.h"
#include "formats/list.h"
#include "statistics/spaced_sample.h"
#include "statistics/survey.h"
#include "toolkit/counts.h"
#include "toolkit/random_sample.h"
#include "toolkit/shards.h"
#include "toolkit/split.h"
#include "toolkit/venn.h"
#include "unit/expect.h"

namespace rb::test {

namespace {

// A few bytes of runs can stand for billions of members.
constexpr uint64_t kMostToList = 100000;

const Trial::Sets kUnknown;

// Calls the engine, and compares its answer if the members are known.
struct Checker {
  explicit Checker(const Trial& trial)
      : known(trial.sets.has_value()),
        left((known ? *trial.sets : kUnknown).left),
        right((known ? *trial.sets : kUnknown).right),
        width(trial.a.width) {}

  template <class Expected, class Engine>
  void operator()(const char* name, const Expected& expected, Engine engine) const {
    std::optional<decltype(engine())> answer;
    if (const std::optional<Raised> raised = raised_by([&] { answer = engine(); })) {
      allow(name, *raised);
    } else if (known) {
      compare(name, *answer, expected);
    }
  }

  void allow(const char* name, const Raised& raised) const {
    EXPECT_TRUE(!known && raised.fault == Fault::DamagedValue)
        << name << ": " << raised.message << '\n'
        << raised.detail;
  }

  void compare(const char* name, const Blob& answer, const Set& expected) const {
    EXPECT_TRUE(holds(answer, expected, width)) << name;
  }

  template <class T>
  static void compare(const char* name, const T& answer, const T& expected) {
    EXPECT_EQ(answer, expected) << name;
  }

  bool known;
  const Set& left;
  const Set& right;
  Width width;
};

// Nothing where a member does not fit the result's type.
template <class Work>
auto unless_out_of_range(Work work) -> std::optional<decltype(work())> {
  try {
    return work();
  } catch (const Raised& raised) {
    if (raised.fault != Fault::OutOfRange) throw;
  }
  return {};
}

Set within(const Set& set, Range range) {
  if (range.empty()) return {};
  return {std::ranges::lower_bound(set, range.first), std::ranges::upper_bound(set, range.last)};
}

Range random_range(Random& random, const Set& set, Width width) {
  Range range{random_member_near(random, set, width), random_member_near(random, set, width)};
  if (range.empty() && !random.one_in(4)) std::swap(range.first, range.last);
  if (random.one_in(8)) range.first = 0;
  if (random.one_in(8)) range.last = max_member(width);
  return range;
}

Set page_of(Set set, Page page) {
  if (page.from_top) std::ranges::reverse(set);
  set.erase(set.begin(), set.begin() + std::min<ptrdiff_t>(page.offset, std::ssize(set)));
  set.resize(std::min<uint64_t>(page.limit, set.size()));
  if (page.from_top) std::ranges::reverse(set);
  return set;
}

Set shifted(const Set& set, Distance distance, Width width) {
  Set result;
  for (const Member member : set) {
    const Distance moved = member + distance;
    if (moved >= 0 && moved <= max_member(width)) result.push_back(moved);
  }
  return result;
}

std::optional<ByteString> at_other_width(Set set, Width from, Width to) {
  for (Member& member : set) {
    const int64_t value = to_signed(member, from);
    member = from_signed(value, to);
    if (to_signed(member, to) != value) return {};
  }
  return encode(set, to);
}

ByteString smallest_bytes(const Blob& blob, Width width) {
  return bytes_of(optimize(Bitmap(blob.bytes(), width)));
}

Set listed(const Bitmap& bitmap) {
  Set set(cardinality(bitmap));
  list_members(bitmap, reinterpret_cast<Unaligned<Member>*>(set.data()));
  return set;
}

ByteString stored_bytes(const Bitmap& bitmap) {
  ByteString bytes(bitmap.source.size());
  bitmap.source.copy(0, bytes.size(), bytes.data());
  return bytes;
}

bool is_small(const Bitmap& bitmap) {
  uint64_t count = 0;
  raised_by([&] { count = cardinality(bitmap); });
  return count <= kMostToList;
}

}  // namespace

void try_algebra(const Trial& trial) {
  const Checker check(trial);
  const Bitmap &a = trial.a, &b = trial.b;
  const Set &left = check.left, &right = check.right;

  for (const Op op : kOps) {
    const Set expected = combined(op, left, right);
    check("combine", expected, [&] { return combine(op, a, b); });
    check("count_combined", expected.size(), [&] { return count_combined(op, a, b); });
  }
  const size_t common = combined(Op::And, left, right).size();
  check("intersects", common > 0, [&] { return intersects(a, b); });
  check("is_subset", common == left.size(), [&] { return is_subset(a, b); });
  check("is_subset", common == right.size(), [&] { return is_subset(b, a); });
  check("equals", left == right, [&] { return equals(a, b); });
  check("compare", (left > right) - (left < right), [&] { return compare(a, b); });
  check("abbreviate", true, [&] {
    return left < right ? abbreviate(a) <= abbreviate(b) : abbreviate(a) >= abbreviate(b);
  });
  check("hash", left == right, [&] { return hash(a, 0) == hash(b, 0); });
  if (const size_t either = left.size() + right.size() - common) {
    check("jaccard_index", static_cast<double>(common) / either,
          [&] { return jaccard_index(a, b); });
  } else {
    check("jaccard_index", true, [&] { return std::isnan(jaccard_index(a, b)); });
  }

  const Op op = trial.random.one_of(kOps);
  const std::string program{'a', 'b', kOpSymbols[static_cast<size_t>(op)]};
  const Bitmap* const operands[] = {&a, &b};
  const Set expected = combined(op, left, right);
  check("evaluate", expected, [&] { return evaluate({program, operands}); });
  check("count", expected.size(), [&] { return count({program, operands}); });
}

void try_lookups(const Trial& trial) {
  const Checker check(trial);
  const Bitmap& a = trial.a;
  const Set& set = check.left;
  const auto at = [&](size_t index) {
    return index < set.size() ? std::optional(set[index]) : std::nullopt;
  };

  check("is_empty", set.empty(), [&] { return is_empty(a); });
  check("cardinality", set.size(), [&] { return cardinality(a); });
  check("largest_member", at(set.size() - 1), [&] { return largest_member(a); });
  for (int i = 0; i < 4; ++i) {
    const Member member = random_member_near(trial.random, set, a.width);
    const uint64_t below = std::ranges::lower_bound(set, member) - set.begin();
    const bool present = at(below) == member;
    check("contains", present, [&] { return contains(a, member); });
    check("index_of", present ? std::optional(below) : std::nullopt,
          [&] { return index_of(a, member); });
    check("member_at", at(below + i), [&] { return member_at(a, below + i); });

    const Range range = random_range(trial.random, set, a.width);
    check("count_in_range", within(set, range).size(), [&] { return count_in_range(a, range); });
  }
}

void try_ranges(const Trial& trial) {
  const Checker check(trial);
  Random& random = trial.random;
  const Bitmap& a = trial.a;
  const Set& set = check.left;

  const Range range = random_range(random, set, a.width);
  const Set inside = within(set, range);
  check("keep", inside, [&] { return combine(Op::And, a, range); });
  check("clear", combined(Op::AndNot, set, inside), [&] { return combine(Op::AndNot, a, range); });

  const auto amount = [&] { return random.size(inside.size() + 3) - 1; };
  const Page page{random.one_in(8) ? INT64_MAX : amount(), amount(), random.one_in(2)};
  check("select", page_of(inside, page), [&] { return select(a, range, page); });

  Range narrow = range;
  if (!range.empty()) {
    const uint64_t most = random.size(random.one_in(8) ? 3 * kContainerSpan : 5000) - 1;
    narrow.last = range.first + std::min(range.last - range.first, most);
  }
  const Op op = random.among({Op::Or, Op::Xor});
  check("fill or flip", combined(op, set, set_of_range(narrow)),
        [&] { return combine(op, a, narrow); });
}

void try_transforms(const Trial& trial) {
  const Checker check(trial);
  Random& random = trial.random;
  const Bitmap& a = trial.a;
  const Set& set = check.left;

  check("copy_of", set, [&] { return copy_of(a); });
  check("optimize", encode(set, a.width), [&] { return bytes_of(optimize(a)); });

  const Member member = random_member_near(random, set, a.width);
  const auto far =
      random.among<uint64_t>({0, 1, 65536, random.size(200000), random.size(1ULL << 63), 1ULL << 32,
                              1ULL << 63, std::min(member, max_member(a.width) - member)});
  const Distance distance = Distance{far} * random.among({-1, 1});
  check("shift", shifted(set, distance, a.width), [&] { return shift(a, distance); });

  const Width other = a.width == Width::Bits32 ? Width::Bits64 : Width::Bits32;
  const auto changed = [&] { return smallest_bytes(change_width(a, other), other); };
  check("change_width", at_other_width(set, a.width, other),
        [&] { return unless_out_of_range(changed); });
}

void try_aggregates(const Trial& trial) {
  const Checker check(trial);
  const Op op = trial.random.among({Op::And, Op::Or, Op::Xor});
  const Set expected = combined(op, check.left, check.right);

  const auto accumulate = [&] {
    Accumulator accumulator(op, check.width);
    accumulator.add(trial.a);
    // An odd number of times is as good as once, and later inputs meet slots.
    for (int i = 0; i < 3; ++i) accumulator.add(trial.b);
    return accumulator.finish();
  };
  check("Accumulator", expected, accumulate);

  const auto slide = [&] {
    SlidingWindow window(op, check.width);
    window.push(trial.b);
    window.push(trial.a);
    window.pop();
    window.settle();
    window.push(trial.b);
    window.settle();
    return window.result();
  };
  check("SlidingWindow", expected, slide);

  const auto count = [&] {
    Counts counts(INT64_MAX, check.width);
    for (const Bitmap* row : {&trial.a, &trial.b, &trial.a}) counts.add(*row);
    counts.remove(trial.a);
    return counts.at_least(2);
  };
  check("Counts", combined(Op::And, check.left, check.right), count);
}

void try_statistics(const Trial& trial) {
  const Checker check(trial);
  const Bitmap &a = trial.a, &b = trial.b;

  const uint64_t most = trial.random.size(50);
  const auto sample_of = [&](uint64_t size) {
    return Sample{0, size, static_cast<uint32_t>(std::min(most, size))};
  };
  Set expected;
  const Sample sample = sample_of(check.left.size());
  for (uint32_t i = 0; i < sample.count; ++i) expected.push_back(check.left[sample.place(i)]);
  check("visit_sample", expected, [&] {
    Set members;
    visit_sample(a, sample_of(cardinality(a)), [&](Member member) { members.push_back(member); });
    return members;
  });

  check("shares are from 0 to 1", true, [&] {
    Survey survey(2, 2, 10);
    for (const Bitmap* row : {&a, &b}) survey.nominate(*row);
    survey.close_nominations();
    for (const Bitmap* row : {&a, &b}) survey.count(*row);
    const Profile profile = survey.finish();
    const Likeness likeness(profile, a);
    return std::ranges::all_of(
        std::array{likeness.share_of_supersets(), likeness.share_of_subsets(),
                   likeness.share_of_intersecting()},
        [](double share) { return share >= 0 && share <= 1 + 1e-9; });
  });
}

void try_toolkit(const Trial& trial) {
  const Bitmap &a = trial.a, &b = trial.b;
  if (!is_small(a) || !is_small(b)) return;
  const Checker check(trial);
  Random& random = trial.random;
  const Set &left = check.left, &right = check.right;
  const auto members_of = [&](const Blob& blob) { return listed(Bitmap(blob.bytes(), a.width)); };

  check("Descent", Set(left.rbegin(), left.rend()), [&] {
    Set members;
    for (Descent descent(a); const auto member = descent.next();) members.push_back(*member);
    return members;
  });

  const uint64_t count = random.size(left.size() + 9) - 1;
  check("sample", std::min<size_t>(count, left.size()), [&] {
    return combined(Op::And, members_of(sample(a, count, random.bits())), left).size();
  });

  check("split", left, [&] {
    Groups groups = split(a, random.size(20), random.bits());
    std::vector<Member> members;
    for (uint32_t i = 0; i < groups.size(); ++i) append(members, members_of(groups.finish(i)));
    std::ranges::sort(members);
    return members;
  });

  const uint64_t length = 64 * random.size(uint64_t{1} << 30) - 1;
  check("Shards", left, [&] {
    Set members;
    for (Shards shards(a, length); const auto shard = shards.next();) {
      for (const Member member : members_of(shard->members)) {
        if (member / length == shard->number) members.push_back(member);
      }
    }
    return members;
  });

  std::vector regions{combined(Op::AndNot, left, right), combined(Op::And, left, right),
                      combined(Op::AndNot, right, left)};
  std::erase(regions, Set{});
  check("Venn", regions, [&] {
    const ByteString bytes[] = {stored_bytes(a), stored_bytes(b)};
    const Bitmap in_memory[] = {{bytes[0], a.width}, {bytes[1], a.width}};
    std::vector<Set> found;
    for (Venn venn(in_memory, a.width); const auto region = venn.next();) {
      found.push_back(members_of(region->members));
    }
    return found;
  });
}

void try_output(const Trial& trial) {
  const Bitmap& a = trial.a;
  if (!is_small(a)) return;
  const Checker check(trial);
  const Set& set = check.left;

  check("list_members", set, [&] { return listed(a); });
  check("print_list", to_text(set, a.width), [&] { return std::string(formats::print_list(a)); });

  const auto all = formats::all_formats();
  const formats::Format& format = all[trial.random.below(all.size())];
  if (!format.serves(a.width)) return;
  const auto comes_back = [&] {
    const auto bytes = unless_out_of_range([&] { return formats::export_bitmap(format, a); });
    return !bytes || !trial.sets ||
           holds(formats::import_bitmap(format, Source(bytes->bytes()), a.width), set, a.width);
  };
  check(format.name, true, comes_back);
}

void try_everything(Random& random, const Bitmap& a, const Bitmap& b) {
  Trial trial{random, a, b};
  if (is_small(a) && is_small(b)) raised_by([&] { trial.sets = {listed(a), listed(b)}; });
  for (const auto topic : {try_algebra, try_lookups, try_ranges, try_transforms, try_aggregates,
                           try_statistics, try_toolkit, try_output}) {
    topic(trial);
  }
}

}  // namespace rb::test
