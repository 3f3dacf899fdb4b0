// The text forms: lists, hex, escapes, and the armor of aggregate states.
//
// Input: the form and width, and the text.
#include <cerrno>

#include "formats/armor.h"
#include "formats/escaped.h"
#include "formats/hex.h"
#include "formats/list.h"
#include "fuzz/target.h"

namespace rb::test {

namespace {

enum TextForm { kList, kHex, kArmor, kEscaped, kFormCount };

// Nothing where the parser raises an error that is due for bad text.
template <class Parse>
std::optional<Blob> parsed_by(Parse parse) {
  std::optional<Blob> blob;
  if (const auto raised = raised_by([&] { blob = parse(); })) {
    EXPECT_TRUE(raised->fault == Fault::InvalidText || raised->fault == Fault::OutOfRange);
    // Anything else could be invalid in the database's encoding.
    for (const char c : raised->message + raised->detail) EXPECT_TRUE(c >= ' ' && c <= '~');
  }
  return blob;
}

std::optional<Set> plain_list(const char* text, Width width) {
  const auto accept = [&](char wanted) {
    text += std::strspn(text, " \t\n\v\f\r");
    return *text == wanted && ++text;
  };
  if (!accept('{')) return {};
  std::vector<Member> members;
  while (!accept('}')) {
    if (!members.empty() && !accept(',')) return {};
    char* end = nullptr;
    errno = 0;
    const int64_t value = std::strtoll(text, &end, 10);
    members.push_back(from_signed(value, width));
    if (end == text || errno != 0 || to_signed(members.back(), width) != value) return {};
    text = end;
  }
  return accept('\0') ? std::optional(to_set(members)) : std::nullopt;
}

std::optional<ByteString> plain_hex(const char* digits) {
  ByteString bytes;
  for (; *(digits += std::strspn(digits, " \t\r\n")); digits += 2) {
    if (!std::isxdigit(digits[0] & 0xff) || !std::isxdigit(digits[1] & 0xff)) return {};
    bytes.push_back(std::stoi(std::string(digits, 2), nullptr, 16));
  }
  return bytes;
}

void check_list(const char* text, Width width) {
  const std::optional<Blob> blob = parsed_by([&] { return formats::parse_list(text, width); });
  const std::optional<Set> set = plain_list(text, width);
  ASSERT_EQ(blob.has_value(), set.has_value());
  if (!blob || !set) return;
  EXPECT_TRUE(holds_smallest(*blob, *set, width));
  EXPECT_EQ(formats::print_list(Bitmap(blob->bytes(), width)), to_text(*set, width));
}

void check_hex(const char* text, Width width) {
  const std::optional<Blob> blob = parsed_by([&] { return formats::parse_hex(text, width); });
  ASSERT_EQ(blob ? std::optional(bytes_of(*blob)) : std::nullopt, plain_hex(text + 2));
  if (!blob) return;
  EXPECT_EQ(plain_hex(formats::print_hex(Source(blob->bytes()), blob->size()) + 2),
            bytes_of(*blob));
}

std::string escape(Bytes bytes) {
  std::string text;
  for (const uint8_t byte : bytes) {
    if (byte == '\\') {
      text += R"(\\)";
    } else if (byte >= ' ' && byte <= '~') {
      text += static_cast<char>(byte);
    } else {
      text += '\\';
      for (const int shift : {6, 3, 0}) text += static_cast<char>('0' + (byte >> shift & 7));
    }
  }
  return text;
}

void check_escaped(const char* text, Bytes bytes, Width width) {
  if (const auto blob = parsed_by([&] { return formats::parse_escaped(text, width); })) {
    EXPECT_LE(blob->size(), std::strlen(text));
  }
  EXPECT_TRUE(
      std::ranges::equal(formats::parse_escaped(escape(bytes).c_str(), width).bytes(), bytes));
}

// Bytes have one spelling.
void check_armor(const char* text, Bytes bytes) {
  if (const auto blob = parsed_by([&] { return formats::parse_armored(text); })) {
    EXPECT_STREQ(formats::print_armored(Source(blob->bytes())), text);
  }
  const Blob again = formats::parse_armored(formats::print_armored(Source(bytes)));
  EXPECT_TRUE(std::ranges::equal(again.bytes(), bytes));
}

}  // namespace

void check_input(Bytes input) {
  const uint8_t mode = take_byte(input);
  const Width width = kWidths[mode % 2];
  const int form = mode / 2 % kFormCount;

  // The allocation ends with the text, so that the sanitizer sees a read past it.
  std::string whole(input.begin(), std::ranges::find(input, 0));
  if (form == kHex) whole.insert(0, "\\x");
  const std::vector<char> text(whole.c_str(), whole.c_str() + whole.size() + 1);

  if (form == kList) check_list(text.data(), width);
  if (form == kHex) check_hex(text.data(), width);
  if (form == kArmor) check_armor(text.data(), input);
  if (form == kEscaped) check_escaped(text.data(), input, width);
}

ByteString sample_input(Random& random) {
  ByteString input(1, random.bits());
  const Width width = kWidths[input[0] % 2];
  const int form = input[0] / 2 % kFormCount;

  Set set = sample_set(random, width);
  const ByteString bytes = encode(set, width);
  if (random.one_in(2)) random.shuffle(set);

  if (form == kList) append(input, to_text(set, width));
  if (form == kHex) append(input, std::string(formats::print_hex(Source(bytes), bytes.size()) + 2));
  if (form == kArmor) append(input, std::string(formats::print_armored(Source(bytes))));
  if (form == kEscaped) append(input, escape(bytes));
  return input;
}

}  // namespace rb::test
