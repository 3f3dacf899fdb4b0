#include "core/intake.h"

#include "formats/hex.h"
#include "unit/expect.h"
#include "unit/stored.h"

namespace rb::test {
namespace {

ByteString from_hex(const std::string& digits) {
  return bytes_of(formats::parse_hex(("\\x" + digits).c_str(), Width::Bits32));
}

testing::AssertionResult is_refused(const std::string& hex, Width width, std::string_view words) {
  const Stored stored(from_hex(hex), width);
  const Problem problem = inspect(stored.bitmap().source, width).problem;
  if (!problem) return testing::AssertionFailure() << "accepted";
  return testing::AssertionResult(std::string_view(problem).find(words) != std::string::npos)
         << problem;
}

void expect_repair(const std::string& hex, Width width, const Set& set, Form form) {
  const ByteString bytes = from_hex(hex);
  const Inspection found = inspect(Source(bytes), width);
  ASSERT_EQ(found.problem, nullptr) << hex;
  EXPECT_FALSE(found.tidy) << hex;
  EXPECT_EQ(found.end, bytes.size()) << hex;
  EXPECT_EQ(bytes_of(tidy_copy(Source(bytes), width)), encode(set, width, form)) << hex;
}

const std::string kEmpty = "3a300000 00000000 ";
const std::string kOne = "3a300000 01000000 0000 0000 10000000 0100 ";

TEST(Intake, AcceptsEveryFormAnywhereInASource) {
  for_each_seed(150, [](Random& random, Width width) {
    const Set set =
        random.one_in(8) ? random_scattered_set(random, width) : random_set(random, width);
    const ByteString bytes = encode(set, width, random.one_of(kForms));
    const size_t at = random.below(3);
    ByteString framed(at + bytes.size() + random.below(3), 0xff);
    std::ranges::copy(bytes, &framed[at]);

    const Stored stored(framed, width, random.among({Access::InMemory, Access::Streamed}));
    const Inspection found = inspect(stored.bitmap().source, width, at);
    ASSERT_EQ(found.problem, nullptr);
    EXPECT_TRUE(found.tidy);
    EXPECT_EQ(found.end, at + bytes.size());
    EXPECT_EQ(bytes_of(tidy_copy(stored.bitmap().source, width, at)), bytes);
  });
}

TEST(Intake, RefusesEveryPrefix) {
  for_each_seed(20, [](Random& random, Width width) {
    const ByteString bytes = encode(random_set(random, width, 20), width, random.one_of(kForms));
    for (size_t size = 0; size < bytes.size(); ++size) {
      const Stored prefix(Bytes(bytes).first(size), width);
      EXPECT_STREQ(inspect(prefix.bitmap().source, width).problem, kTruncated);
    }
  });
}

TEST(Intake, SaysWhatIsWrong) {
  const std::pair<std::string, const char*> cases[] = {
      {"3c300000 00000000", "cookie"},
      {"3a300000 01000100", "more than 65536"},
      {"3a300000 01000000 0000 0100 10000000 0200 0100", "out of order"},
      {"3a300000 01000000 0000 0100 10000000 0200 0200", "repeated"},
      {"3a300000 02000000 0100 0000 0000 0000 18000000 1a000000 0100 0100", "keys"},
      {"3a300000 02000000 0100 0000 0100 0000 18000000 1a000000 0100 0200", "keys"},
      {"3a300000 01000000 0000 0010 10000000" + std::string(2 * 8192, '0'), "number of members"},
      {"3b300000 01 0000 0000 0000", "no runs"},
      {"3b300000 01 0000 0100 0100 ffff 0100", "past the end"},
      {"3b300000 01 0000 0100 0200 0100 0000 0200 0000", "touch"},
      {"3b300000 01 0000 0100 0200 0500 0000 0200 0000", "out of order"},
  };
  for (const auto& [hex, words] : cases) {
    EXPECT_TRUE(is_refused(hex, Width::Bits32, words)) << hex;
    EXPECT_TRUE(is_refused("01000000 00000000 07000000" + hex, Width::Bits64, words)) << hex;
  }
  for (const char* second : {"02000000", "01000000"}) {
    EXPECT_TRUE(
        is_refused("02000000 00000000 02000000" + kOne + second + kOne, Width::Bits64, "buckets"));
  }
}

TEST(Intake, RepairsWhatOtherWritersAreLaxAbout) {
  // A wrong offset, a needless run cookie, and a wrong count on a run container
  expect_repair("3a300000 01000000 0000 0000 00000000 0100", Width::Bits32, {1}, Form::NoRuns);
  expect_repair("3b300000 00 0000 0000 0100", Width::Bits32, {1}, Form::NoRuns);
  expect_repair("3b300000 01 0000 0900 0100 0100 0200", Width::Bits32, {1, 2, 3}, Form::AllRuns);

  // A run flag for a container that is not there
  expect_repair("3b300000 81 0000 0200 0100 0100 0200", Width::Bits32, {1, 2, 3}, Form::AllRuns);

  // An empty bucket, and buckets in signed order
  expect_repair("02000000 00000000 00000000" + kOne + "01000000" + kEmpty, Width::Bits64, {1},
                Form::NoRuns);
  expect_repair("02000000 00000000 ffffffff" + kOne + "00000000" + kOne, Width::Bits64,
                {1, 0xffffffff00000001}, Form::NoRuns);
}

TEST(Intake, AllocatesNothingForSizesThatAreOnlyClaimed) {
  const ByteString containers = from_hex("3a300000 00000100");
  const ByteString buckets = from_hex("ffffffff ffffff7f 00000000" + kOne);
  release_all();
  EXPECT_STREQ(inspect(Source(containers), Width::Bits32).problem, kTruncated);
  EXPECT_STREQ(inspect(Source(buckets), Width::Bits64).problem, kTruncated);
  EXPECT_EQ(peak_bytes(), 0);
}

}  // namespace
}  // namespace rb::test
