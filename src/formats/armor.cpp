#include "formats/armor.h"

#include <algorithm>

namespace rb::formats {

namespace {

// A digit holds six bits, as a character from '0' to 'o'.
constexpr uint8_t kZero = '0';
constexpr uint8_t kDigitMask = 63;

// A block of `groups` times three bytes becomes `groups` digits that each hold the top two bits of
// three bytes, and then a digit for the rest of each byte. One or two bytes that are left over
// make a last group, cut short.
constexpr size_t kGroupsPerBlock = 4096;

void encode(const uint8_t* __restrict bytes, size_t groups, char* __restrict out) {
  for (size_t i = 0; i < groups; ++i) {
    const uint8_t tops =
        bytes[i] >> 6 | (bytes[groups + i] >> 4 & 0x0c) | (bytes[2 * groups + i] >> 2 & 0x30);
    out[i] = static_cast<char>(kZero + tops);
  }
  for (size_t i = 0; i < 3 * groups; ++i) {
    out[groups + i] = static_cast<char>(kZero + (bytes[i] & kDigitMask));
  }
}

// False if there is anything but digits.
bool decode(const char* __restrict text, size_t groups, uint8_t* __restrict out) {
  uint8_t seen = 0;
  for (size_t third = 0; third < 3; ++third) {
    for (size_t i = 0; i < groups; ++i) {
      const uint8_t tops = text[i] - kZero;
      const uint8_t rest = text[(third + 1) * groups + i] - kZero;
      seen |= tops | rest;
      out[third * groups + i] = (tops << (6 - 2 * third) & 0xc0) | rest;
    }
  }
  return seen <= kDigitMask;
}

// Calls `visit(first_group, group_count)`.
template <class Visit>
void for_each_block(size_t groups, Visit visit) {
  for (size_t first = 0; first < groups; first += kGroupsPerBlock) {
    if (first > 0) host::check_interrupts();
    visit(first, std::min(groups - first, kGroupsPerBlock));
  }
}

[[noreturn]] void fail_invalid(const char* detail) {
  host::fail({.fault = Fault::InvalidText,
              .message = "invalid text for an aggregate state",
              .detail = detail});
}

constexpr Problem kNotDigit = "It holds a character that is not between \"0\" and \"o\".";
constexpr Problem kCutShort = "It ends in the middle of a byte.";

}  // namespace

char* print_armored(const Source& source) {
  const size_t groups = source.size() / 3;
  const size_t left_over = source.size() % 3;
  const size_t length = 4 * groups + (left_over > 0 ? left_over + 1 : 0);
  Blob::require_fit(length);

  auto* text = static_cast<char*>(host::allocate(4 * groups + 4));
  for_each_block(groups, [&](size_t first, size_t count) {
    encode(source.read(3 * first, 3 * count), count, text + 4 * first);
  });
  uint8_t last[3] = {};
  if (left_over > 0) source.copy(3 * groups, left_over, last);
  encode(last, 1, text + 4 * groups);
  text[length] = '\0';
  return text;
}

Blob parse_armored(const char* text) {
  const size_t length = std::strlen(text);
  const size_t groups = length / 4;

  Blob blob(3 * groups + 2);
  for_each_block(groups, [&](size_t first, size_t count) {
    if (!decode(text + 4 * first, count, blob.extend(3 * count))) fail_invalid(kNotDigit);
  });
  if (length % 4 == 0) return blob;

  char digits[4] = {kZero, kZero, kZero, kZero};
  std::memcpy(digits, text + 4 * groups, length % 4);
  uint8_t last[3];
  if (!decode(digits, 1, last)) fail_invalid(kNotDigit);
  const size_t left_over = length % 4 - 1;
  if (left_over == 0 || (last[left_over] | last[2]) != 0) fail_invalid(kCutShort);
  blob.append({last, left_over});
  return blob;
}

}  // namespace rb::formats
