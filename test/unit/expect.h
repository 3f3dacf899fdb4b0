// Expectations about the engine's errors and results.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string_view>

#include "unit/encoding.h"
#include "unit/host.h"

// The expression fails with this Fault, and its message, detail or hint contains `words`.
#define EXPECT_FAULT(expression, fault, words) \
  EXPECT_TRUE(                                 \
      ::rb::test::is_fault(::rb::test::raised_by([&] { (void)(expression); }), fault, words))

namespace rb::test {

testing::AssertionResult is_fault(const std::optional<Raised>& raised, Fault fault,
                                  std::string_view words);

// CRoaring reads the whole blob as these members, and would write it back byte for byte.
testing::AssertionResult holds(const Blob& blob, const Set& set, Width width);

// The same, with every container in its smallest form.
testing::AssertionResult holds_smallest(const Blob& blob, const Set& set, Width width);

// The container has these values, in its smallest form.
testing::AssertionResult holds_smallest(Container container, const Set& lows);

// Calls `check(random, width)` for each seed up to the first that fails, which the failure names.
// Widths take turns, and so do the processor's instruction sets. --gtest_repeat with
// --gtest_shuffle moves on to new seeds in every round.
void for_each_seed(uint64_t count, const std::function<void(Random&, Width)>& check);

}  // namespace rb::test
