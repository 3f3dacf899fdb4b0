// What each character is to a tag expression.
//
// Word processors and East Asian keyboards put look-alikes in place of spaces, quotes and
// operators. Taken as part of a tag, one would make it match no row, and the answer silently wrong.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>
#include <utility>

namespace rb {

enum class Role : uint8_t { Letter, Space, Other };

struct Character {
  Role role = Role::Other;
  const char* name = "a punctuation mark";
  const char* hint = "Write a tag that has one in double quotes.";
  uint32_t code = 0;
  size_t size = 0;
};

inline Character classify(uint32_t code) {
  constexpr Character kLetter{Role::Letter};
  constexpr Character kSpace{Role::Space};
  constexpr Character kQuote{Role::Other, "a quotation mark of another kind",
                             "Quote tags with the straight double quote (\")."};
  constexpr Character kDash{
      Role::Other, "a dash",
      "Write a tag that has one in double quotes. To subtract, write \"and not\"."};
  constexpr Character kWide{Role::Other, "a full-width punctuation mark",
                            "Type operators, parentheses and quotes in their ASCII forms."};
  constexpr Character kMath{Role::Other, "a mathematical sign",
                            "The operators are and, or, xor and not."};
  constexpr Character kControl{Role::Other, "an invisible character", "Delete it."};
  constexpr Character kPunctuation{};

  // The first match counts. The joiners U+200C and U+200D are part of Persian and Indic words.
  static constexpr struct Span {
    uint32_t first;
    uint32_t last;
    Character character;
  } kSpans[] = {
      {'a', 'z', kLetter},      {'A', 'Z', kLetter},      {'0', ':', kLetter},
      {'_', '_', kLetter},      {'.', '.', kLetter},      {' ', ' ', kSpace},
      {'\t', '\r', kSpace},     {'\'', '\'', kQuote},     {'`', '`', kQuote},
      {'-', '-', kDash},        {'!', '~', kPunctuation}, {0x85, 0x85, kSpace},
      {0x00, 0x9f, kControl},   {0xa0, 0xa0, kSpace},     {0xab, 0xab, kQuote},
      {0xac, 0xac, kMath},      {0xad, 0xad, kControl},   {0xb4, 0xb4, kQuote},
      {0xbb, 0xbb, kQuote},     {0x2000, 0x200b, kSpace}, {0x200e, 0x200f, kSpace},
      {0x2010, 0x2015, kDash},  {0x2018, 0x201f, kQuote}, {0x2028, 0x202f, kSpace},
      {0x2032, 0x203a, kQuote}, {0x205f, 0x206f, kSpace}, {0x2016, 0x205e, kPunctuation},
      {0x2212, 0x2212, kDash},  {0x2200, 0x22ff, kMath},  {0x3000, 0x3000, kSpace},
      {0x3001, 0x3002, kWide},  {0x3008, 0x3011, kWide},  {0xfeff, 0xfeff, kSpace},
      {0xff01, 0xff0f, kWide},  {0xff1a, 0xff20, kWide},  {0xff3b, 0xff40, kWide},
      {0xff5b, 0xff64, kWide},
  };
  const Span* found = std::ranges::find_if(
      kSpans, [=](const Span& span) { return code >= span.first && code <= span.last; });
  return found == std::end(kSpans) ? kLetter : found->character;
}

// A byte that begins no whole UTF-8 sequence is a letter.
inline Character first_character(std::string_view text) {
  if (text.empty()) return {};
  const auto lead = static_cast<uint8_t>(text[0]);
  const int ones = std::countl_one(lead);
  uint32_t code = lead & (0x7f >> ones);
  size_t size = 1;
  for (; size < text.size() && std::cmp_less(size, ones) && (text[size] & 0xc0) == 0x80; ++size) {
    code = code << 6 | (text[size] & 0x3f);
  }
  const bool whole = ones == 0 || (ones > 1 && std::cmp_equal(size, ones));
  Character character = whole ? classify(code) : Character{Role::Letter};
  character.code = code;
  character.size = size;
  return character;
}

}  // namespace rb
