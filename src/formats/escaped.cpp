#include "formats/escaped.h"

#include <string_view>

#include "formats/invalid_text.h"

namespace rb::formats {

// Every bitmap has a zero byte in its first directory, and no list has a backslash.
bool is_escaped(const char* text) {
  constexpr size_t kLongestDirectory = size_t{4} * DirectoryLayout{kContainerSpan, true}.size();
  const std::string_view start(text, strnlen(text, kLongestDirectory));
  return start.find("\\000") != std::string_view::npos;
}

Blob parse_escaped(const char* text, Width width) {
  const auto is_digit = [](char c, char highest) { return c >= '0' && c <= highest; };
  Blob bytes;
  for (const char* next = text; *next != '\0';) {
    if (bytes.size() % 65536 == 0) host::check_interrupts();
    if (*next != '\\' || next[1] == '\\') {
      bytes.put(*next);
      next += 1 + (*next == '\\');
    } else if (is_digit(next[1], '3') && is_digit(next[2], '7') && is_digit(next[3], '7')) {
      bytes.put<uint8_t>((next[1] - '0') << 6 | (next[2] - '0') << 3 | (next[3] - '0'));
      next += 4;
    } else {
      fail_invalid_text(width, host::format("The backslash at character %zd is followed by neither "
                                            "another one nor the octal digits of a byte.",
                                            next - text + 1));
    }
  }
  return bytes;
}

}  // namespace rb::formats
