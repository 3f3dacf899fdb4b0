// Names and keywords in any letter case. strcasecmp follows the locale, and in Turkish "INT8" is
// not "int8".
#pragma once

#include <algorithm>
#include <string_view>

namespace rb {

inline bool equals_ignoring_case(std::string_view one, std::string_view other) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c; };
  return one == other || std::ranges::equal(one, other, {}, lower, lower);
}

}  // namespace rb
