#include "formats/foreign.h"

#include "unit/expect.h"
#include "unit/oracle.h"
#include "unit/stored.h"

namespace rb::test {
namespace {

using formats::Format;
using formats::IntegerType;

// The members that the format can hold. A narrow type gets their low bits.
Set fitted(Set set, const Format& format, Width width) {
  const IntegerType type = format.members;
  const IntegerType own = formats::sql_type(width);
  if (type.bits == own.bits) return set;
  const formats::Value min = std::max(type.min(), own.min());
  const formats::Value span = std::min(type.max(), own.max()) - min + 1;
  for (Member& member : set) member = own.member_for(min + (member - min) % span);
  return to_set(std::move(set));
}

// Calls `check(format, set)` for each format of the width, with a random set that it can hold.
template <class Check>
void for_each_format(Random& random, Width width, uint32_t most_per_container, Check check) {
  const Set set = random_set(random, width, most_per_container);
  for (const Format& format : formats::all_formats()) {
    SCOPED_TRACE(format.name);
    if (format.serves(width)) check(format, fitted(set, format, width));
  }
}

ByteString exported(const Format& format, const Bitmap& bitmap) {
  const Bytes bytes = export_bitmap(format, bitmap).bytes();
  return {bytes.begin(), bytes.end()};
}

TEST(Foreign, ReadsWhatItWrites) {
  for_each_seed(30, [](Random& random, Width width) {
    for_each_format(random, width, 6000, [&](const Format& format, const Set& set) {
      const Stored bytes(exported(format, Stored::any(random, set, width)), width,
                         random.among({Access::OddAddress, Access::Streamed}));
      EXPECT_TRUE(holds(import_bitmap(format, bytes.bitmap().source, width), set, width));
    });
  });
}

// That they keep their kinds shows that containers are moved whole, and not member by member.
TEST(Foreign, KeepsTheKindsOfContainers) {
  for (const Width width : kWidths) {
    const Set set = combined(Op::Or, set_of_range({0, 9999}), {70000, 70002, 140000});
    for (const Form form : {Form::NoRuns, Form::AllRuns}) {
      const ByteString original = encode(set, width, form);
      for (const Format& format : formats::all_formats()) {
        if (!format.serves(width) || format.members.bits < 32) continue;
        const ByteString bytes = exported(format, Stored(original, width));
        const Blob back = import_bitmap(format, Source(bytes), width);
        EXPECT_TRUE(std::ranges::equal(back.bytes(), original)) << format.name;
      }
    }
  }
}

TEST(Foreign, RefusesEveryTruncation) {
  for_each_seed(12, [](Random& random, Width width) {
    for_each_format(random, width, 20, [&](const Format& format, const Set& set) {
      const ByteString bytes = exported(format, Stored::any(random, set, width));
      for (size_t size = 0; size < bytes.size(); ++size) {
        const ByteString cut(bytes.data(), bytes.data() + size);
        ASSERT_STREQ(parse(format, Source(cut)).problem, kTruncated) << size;
      }
    });
  });
}

TEST(Foreign, TurnsDamageIntoAnErrorOrAValidBitmap) {
  for_each_seed(40, [](Random& random, Width width) {
    for_each_format(random, width, 20, [&](const Format& format, const Set& set) {
      const ByteString intact = exported(format, Stored::any(random, set, width));
      for (int round = 0; round < 20; ++round) {
        ByteString bytes = intact;
        bytes[random.size(bytes.size()) - 1] = random.among<uint64_t>({0, 1, 255, random.bits()});
        const size_t before = live_bytes();
        const formats::Parsed parsed = parse(format, Source(bytes));
        EXPECT_LT(live_bytes() - before, 1024 + 16 * bytes.size());
        if (!parsed.set) continue;
        EXPECT_TRUE(read_with_croaring(parsed.set->portable.bytes(), parsed.set->type.width()));
      }
    });
  });
}

TEST(Foreign, ExportsNoDamageAndNoTail) {
  const Set set = set_of_range({10, 100});
  for (const Width width : kWidths) {
    const ByteString intact = encode(set, width, Form::NoRuns);
    ByteString unsorted = intact;
    unsorted[unsorted.size() - 2] = 0;
    ByteString tailed = intact;
    tailed.push_back(0);
    for (const Format& format : formats::all_formats()) {
      if (!format.serves(width)) continue;
      SCOPED_TRACE(format.name);
      EXPECT_FAULT(exported(format, Stored(unsorted, width)), Fault::DamagedValue, "out of order");
      EXPECT_EQ(exported(format, Stored(tailed, width, Access::Prepared)),
                exported(format, Stored(intact, width)));
    }
  }
}

}  // namespace
}  // namespace rb::test
