#include "formats/hex.h"

#include <algorithm>

#include "formats/invalid_text.h"

namespace rb::formats {

namespace {

constexpr size_t kPrefix = 2;
constexpr uint8_t kNotHex = 0xff;

// Arithmetic and not tables, so that the loop vectorizes.
uint8_t value_of(uint8_t digit) {
  const uint8_t number = digit - '0';
  const uint8_t letter = (digit | 0x20) - 'a';
  const uint8_t otherwise = letter < 6 ? letter + 10 : kNotHex;
  return number < 10 ? number : otherwise;
}

// False if there is anything but digits.
bool decode(const char* __restrict text, size_t count, uint8_t* __restrict out) {
  uint8_t seen = 0;
  for (size_t i = 0; i < count; ++i) {
    const uint8_t high = value_of(text[2 * i]);
    const uint8_t low = value_of(text[2 * i + 1]);
    seen |= high | low;
    out[i] = high << 4 | low;
  }
  return seen != kNotHex;
}

using Block = int8_t __attribute__((vector_size(16)));

void encode_block(const void* bytes, char* out) {
  const auto digits = [](Block values) { return values + '0' + ((values > 9) & ('a' - '9' - 1)); };
  const Block high = digits(load<Block>(bytes) >> 4 & 0xf);
  const Block low = digits(load<Block>(bytes) & 0xf);
  store(out,
        __builtin_shufflevector(high, low, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
  store(out + sizeof(Block), __builtin_shufflevector(high, low, 8, 24, 9, 25, 10, 26, 11, 27, 12,
                                                     28, 13, 29, 14, 30, 15, 31));
}

// May write a block's digits, however few the bytes.
void encode(const uint8_t* bytes, size_t count, char* out) {
  if (count < sizeof(Block)) {
    Block padded{};
    encode_block(std::memcpy(&padded, bytes, count), out);
    return;
  }
  const size_t last = count - sizeof(Block);
  for (size_t at = 0; at < last; at += sizeof(Block)) encode_block(bytes + at, out + 2 * at);
  encode_block(bytes + last, out + 2 * last);
}

// The careful way, for text with spaces or mistakes. Returns how many bytes it wrote.
size_t decode_spaced(const char* text, uint8_t* out, Width width) {
  size_t count = 0;
  size_t steps = 0;
  for (const char* next = text + kPrefix; *next != '\0'; ++next) {
    if (steps++ % 65536 == 0) host::check_interrupts();
    if (*next == ' ' || *next == '\t' || *next == '\r' || *next == '\n') continue;
    if (!decode(next, 1, out + count++)) {
      const char* bad = next + (value_of(*next) != kNotHex);
      fail_invalid_text(
          width, *bad == '\0' ? "The number of hex digits is odd."
                              : host::format("Character %zd is not a hex digit.", bad - text + 1));
    }
    ++next;
  }
  return count;
}

}  // namespace

Blob parse_hex(const char* text, Width width) {
  const size_t digits = std::strlen(text + kPrefix);
  Blob blob((digits + 1) / 2);
  uint8_t* out = blob.extend((digits + 1) / 2);
  bool plain = digits % 2 == 0;
  in_batches(digits / 2, [&](size_t begin, size_t end) {
    plain = plain && decode(text + kPrefix + 2 * begin, end - begin, out + begin);
  });
  if (!plain) blob.truncate(decode_spaced(text, out, width));
  return blob;
}

char* print_hex(const Source& source, size_t size) {
  Blob::require_fit(kPrefix + 2 * size);
  auto* text = static_cast<char*>(host::allocate(kPrefix + 2 * (size + sizeof(Block))));
  std::memcpy(text, "\\x", kPrefix);
  for (size_t at = 0; at < size; at += Source::kWindowSize) {
    if (at > 0) host::check_interrupts();
    const size_t count = std::min(size - at, Source::kWindowSize);
    encode(source.read(at, count), count, text + kPrefix + 2 * at);
  }
  text[kPrefix + 2 * size] = '\0';
  return text;
}

}  // namespace rb::formats
