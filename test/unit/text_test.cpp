#include "core/ranges.h"
#include "formats/armor.h"
#include "formats/hex.h"
#include "formats/list.h"
#include "unit/expect.h"
#include "unit/stored.h"

namespace rb::test {
namespace {

using formats::parse_armored;
using formats::parse_hex;
using formats::parse_list;

TEST(List, ReadsMembersInAnyOrderAndSpelling) {
  for_each_seed(100, [](Random& random, Width width) {
    const Set set = random_set(random, width, 300);
    std::vector<Member> members = set;
    for (size_t i = 0; i < set.size(); i += 5) members.push_back(set[i]);
    random.shuffle(members);

    const auto space = [&] { return random.among({"", "", "", " ", "\t\n", "\r\f\v"}); };
    std::string text = std::string(space()) + '{';
    for (size_t i = 0; i < members.size(); ++i) {
      const int64_t value = to_signed(members[i], width);
      std::string number = std::to_string(value);
      number.insert(value < 0, random.one_in(4) ? random.below(24) : 0, '0');
      if (value >= 0 && random.one_in(4)) number.insert(0, "+");
      if (i > 0) text += ',';
      (text += space()) += number + space();
    }
    (text += '}') += space();
    EXPECT_TRUE(holds_smallest(parse_list(text.c_str(), width), set, width));
  });
}

TEST(List, ReadsAndPrintsNumbersOfEveryLength) {
  for (const Width width : kWidths) {
    const Member largest = max_member(width) / 2;
    std::vector<Member> members{largest, largest + 1};
    for (Member power = 1; power <= largest; power *= 10) {
      for (const Member near : {power - 1, power, power + 1}) {
        members.insert(members.end(), {near, -near & max_member(width)});
      }
    }
    const Set set = to_set(members);
    const std::string text = to_text(set, width);
    EXPECT_TRUE(holds(parse_list(text.c_str(), width), set, width));
    EXPECT_EQ(formats::print_list(Stored(set, width)), text);
  }
}

TEST(List, SaysWhereTheMistakeIs) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "ends where \"{\" is due"},
      {"1,2", "Expected \"{\" at character 1"},
      {"{1", "ends where \",\" or \"}\" is due"},
      {"{1,", "ends where an integer is due"},
      {"{1,}", "Expected an integer at character 4"},
      {"{1 2}", "at character 4, but found \"2\""},
      {"{1.0}", "found \".0\""},
      {"{- 1}", "Expected an integer at character 2"},
      {"{NULL}", "found \"NULL\""},
      {"{1}x", "Expected the end of the input"},
      {"{\xc3\xa9}", "the byte 0xc3"},
  };
  for (const auto& [text, words] : cases) {
    EXPECT_FAULT(parse_list(text, Width::Bits32), Fault::InvalidText, words) << text;
  }
}

TEST(List, QuotesOnlyTheNumberThatDoesNotFit) {
  const std::pair<Width, std::string> cases[] = {
      {Width::Bits32, "2147483648"},           {Width::Bits32, "-2147483649"},
      {Width::Bits32, "4294967297"},           {Width::Bits64, "9223372036854775808"},
      {Width::Bits64, "-9223372036854775809"}, {Width::Bits64, "18446744073709551617"},
  };
  for (const auto& example : cases) {
    EXPECT_FAULT(parse_list(("{1," + example.second + "}").c_str(), example.first),
                 Fault::OutOfRange, '"' + example.second + '"');
  }
}

TEST(List, RefusesAVastTextBeforeAllocating) {
  const ByteString bytes = bytes_of(combine(Op::Or, Stored(Set{}, Width::Bits32), {0, 1 << 28}));
  release_all();
  EXPECT_FAULT(formats::print_list(Bitmap(bytes, Width::Bits32)), Fault::TooLarge, "1 GB");
  EXPECT_LT(peak_bytes(), 4096);
}

// Of every short length, and then of lengths that cross blocks and windows.
void for_each_length(const std::function<void(const ByteString&, const Source&)>& check) {
  size_t round = 0;
  for_each_seed(140, [&](Random& random, Width width) {
    ByteString bytes(++round < 134 ? round - 1 : 12287 + random.size(2 * Source::kWindowSize));
    if (round == 140) bytes.resize(Source::kWindowSize + 1);
    for (uint8_t& byte : bytes) byte = random.bits();
    const Stored stored(bytes, width, round % 2 == 0 ? Access::Streamed : Access::OddAddress);
    check(bytes, stored.bitmap().source);
  });
}

TEST(Hex, SpellsEachByte) {
  for_each_length([](const ByteString& bytes, const Source& source) {
    std::string text = "\\x";
    for (const uint8_t byte : bytes) {
      for (const int digit : {byte / 16, byte % 16}) text += "0123456789abcdef"[digit];
    }
    EXPECT_EQ(formats::print_hex(source, source.size()), text);
    EXPECT_EQ(bytes_of(parse_hex(text.c_str(), Width::Bits32)), bytes);
  });
}

TEST(Hex, TakesEitherCaseAndSpaceBetweenBytes) {
  EXPECT_EQ(bytes_of(parse_hex("\\x aB\tCd\r\nEF ", Width::Bits32)),
            ByteString({0xab, 0xcd, 0xef}));
  EXPECT_FAULT(parse_hex("\\xa b", Width::Bits32), Fault::InvalidText, "Character 4");
  EXPECT_FAULT(parse_hex("\\xabc", Width::Bits32), Fault::InvalidText, "odd");
}

TEST(Hex, RefusesEveryOtherCharacter) {
  for (int c = 1; c < 256; ++c) {
    if (std::isxdigit(c)) continue;
    std::string text = "\\x" + std::string(200, '0');
    text[101] = static_cast<char>(c);
    EXPECT_FAULT(parse_hex(text.c_str(), Width::Bits64), Fault::InvalidText, "Character 102") << c;
  }
}

TEST(Armor, TakesFourCharactersForThreeBytes) {
  for_each_length([](const ByteString& bytes, const Source& source) {
    const std::string text = formats::print_armored(source);
    EXPECT_EQ(text.size(), (4 * bytes.size() + 2) / 3);
    EXPECT_TRUE(std::ranges::all_of(text, [](char c) { return c >= '0' && c <= 'o'; }));
    EXPECT_EQ(bytes_of(parse_armored(text.c_str())), bytes);
  });
}

TEST(Armor, RefusesWhatItWouldNotWrite) {
  for (const char* text : {"/000", "000p", "0000 0", "00\xc3\xa9"}) {
    EXPECT_FAULT(parse_armored(text), Fault::InvalidText, "not between") << text;
  }
  for (const char* text : {"0", "00000", "o0", "o00"}) {
    EXPECT_FAULT(parse_armored(text), Fault::InvalidText, "middle of a byte") << text;
  }
}

}  // namespace
}  // namespace rb::test
