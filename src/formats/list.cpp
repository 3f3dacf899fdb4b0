#include "formats/list.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/listing.h"
#include "core/member_list.h"
#include "formats/invalid_text.h"
#include "formats/recognition.h"

namespace rb::formats {

namespace {

constexpr int kMaxQuoted = 40;

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

class Parser {
 public:
  Parser(const char* text, Width width)
      : text_(text), end_(text + std::strlen(text)), next_(text), members_(width) {}

  Blob parse() {
    if (!accept('{')) fail_expecting("\"{\"", suggest_spelling(text_));
    if (!accept('}')) {
      do {
        if (members_.size() % 65536 == 65535) host::check_interrupts();
        members_.add(parse_member() & max_member(members_.width()));
      } while (accept(','));
      if (!accept('}')) fail_expecting("\",\" or \"}\"");
    }
    skip_space();
    if (next_ != end_) fail_expecting("the end of the input");
    return members_.build();
  }

 private:
  // A stretch of spaces or of digits can be a gigabyte long.
  void advance() {
    if (reinterpret_cast<uintptr_t>(++next_) % (1 << 20) == 0) host::check_interrupts();
  }

  void skip_space() {
    while (is_space(*next_)) advance();
  }

  bool accept(char wanted) {
    if (*next_ != wanted) skip_space();
    if (*next_ != wanted) return false;
    ++next_;
    return true;
  }

  // Reads up to eight digits at once: a loop's exit would be mispredicted for most members. The
  // first byte is known to be a digit or a sign, so finding the end need not wait for which.
  uint64_t parse_leading_digits(bool has_sign) {
    if (end_ - next_ < 8) {
      next_ += has_sign;
      return 0;
    }
    uint64_t digits = load<uint64_t>(next_) ^ 0x3030303030303030;
    const uint64_t others = ((digits + 0x7676767676767600) | digits) & 0x8080808080808000;
    const int count = std::countr_zero(others) / 8;
    next_ += count;
    digits = (digits & ~(has_sign * uint64_t{0xff})) << (64 - 8 * count);
    digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
    digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
    return (digits * 10000 + (digits >> 32)) & 0xffffffff;
  }

  Member parse_member() {
    skip_space();
    const char* start = next_;
    const bool negative = *start == '-';
    const bool has_sign = negative || *start == '+';
    if (!is_digit(start[has_sign])) fail_expecting("an integer");

    uint64_t magnitude = parse_leading_digits(has_sign);
    bool overflow = false;
    for (; is_digit(*next_); advance()) {
      overflow |= __builtin_mul_overflow(magnitude, 10, &magnitude);
      overflow |= __builtin_add_overflow(magnitude, *next_ - '0', &magnitude);
    }
    if (overflow || magnitude > max_member(members_.width()) / 2 + negative) fail_too_wide(start);
    return negative ? -magnitude : magnitude;
  }

  [[noreturn, gnu::cold]] void fail_too_wide(const char* start) const {
    const Width width = members_.width();
    const auto length = static_cast<int>(std::min<ptrdiff_t>(next_ - start, kMaxQuoted));
    host::fail({.fault = Fault::OutOfRange,
                .message = host::format("value \"%.*s%s\" is out of range for type %s", length,
                                        start, start + length < next_ ? "..." : "",
                                        width == Width::Bits64 ? "bigint" : "integer"),
                .hint = width == Width::Bits64
                            ? "Members are written signed: subtract 2^64 from an unsigned one."
                            : "Use roaringbitmap64, or subtract 2^32 from an unsigned member."});
  }

  [[noreturn, gnu::cold]] void fail_expecting(const char* wanted,
                                              const char* hint = nullptr) const {
    // Only ASCII is quoted: a cut through a multibyte character would be invalid text.
    int length = 0;
    while (length < kMaxQuoted && next_[length] > ' ' && next_[length] < 0x7f) {
      ++length;
      if (next_[length] == ',' || next_[length] == '}') break;
    }
    const char* found = length > 0 ? host::format("\"%.*s\"", length, next_)
                                   : host::format("the byte 0x%02x", *next_ & 0xff);
    fail_invalid_text(members_.width(),
                      next_ == end_ ? host::format("The input ends where %s is due.", wanted)
                                    : host::format("Expected %s at character %zd, but found %s.",
                                                   wanted, next_ - text_ + 1, found),
                      hint);
  }

  const char* text_;
  const char* end_;
  const char* next_;
  MemberList members_;
};

// Neighbouring members share all but their last four digits, so those come from a table and the
// rest is copied from the member before.
class Printer {
 public:
  static constexpr size_t kMaxLength = 24;

  char* print(char* out, int64_t member) {
    const uint64_t magnitude = member < 0 ? -static_cast<uint64_t>(member) : member;
    if (magnitude < 10000) return std::to_chars(out, out + kMaxLength, member).ptr;
    if (member / 10000 != head_) {
      head_ = member / 10000;
      head_length_ = std::to_chars(head_text_, std::end(head_text_), head_).ptr - head_text_;
    }
    std::memcpy(out, head_text_, sizeof head_text_);
    store(out + head_length_, kFourDigits[magnitude % 10000]);
    return out + head_length_ + 4;
  }

 private:
  static constexpr auto kFourDigits = [] {
    std::array<uint32_t, 10000> table{};
    for (uint32_t i = 0; i < table.size(); ++i) {
      table[i] = 0x30303030 | i / 1000 | i / 100 % 10 << 8 | i / 10 % 10 << 16 | i % 10 << 24;
    }
    return table;
  }();

  int64_t head_ = 0;
  char head_text_[16]{};
  size_t head_length_ = 0;
};

size_t printed_length(Member member, Width width) {
  char text[Printer::kMaxLength];
  return std::to_chars(text, std::end(text), to_signed(member, width)).ptr - text;
}

// From the directories alone, so that a text past the limit is refused before it is written.
uint64_t longest_text(const Bitmap& bitmap) {
  uint64_t least = 0;
  uint64_t most = 0;
  for (Cursor cursor(bitmap); !cursor.done(); cursor.next()) {
    const size_t first = printed_length(member_of(cursor.key(), 0), bitmap.width) + 1;
    const size_t last = printed_length(member_of(cursor.key(), UINT16_MAX), bitmap.width) + 1;
    least += cursor.cardinality() * std::min(first, last);
    most += cursor.cardinality() * std::max(first, last);
    Blob::require_fit(least);
  }
  return most + sizeof "{}";
}

}  // namespace

Blob parse_list(const char* text, Width width) { return Parser(text, width).parse(); }

char* print_list(const Bitmap& bitmap) {
  auto* text = static_cast<char*>(host::allocate(longest_text(bitmap) + Printer::kMaxLength));
  char* out = text;
  Printer printer;
  for (Listing listing(bitmap); listing.advance();) {
    const int64_t base = to_signed(listing.base(), bitmap.width);
    for (const uint16_t value : listing.values()) {
      *out++ = ',';
      out = printer.print(out, base + value);
    }
  }
  out += out == text;
  text[0] = '{';
  std::memcpy(out, "}", sizeof "}");
  Blob::require_fit(out + 1 - text);
  return text;
}

}  // namespace rb::formats
