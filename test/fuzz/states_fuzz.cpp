// Tag expressions, and the bundled states of rb_eval_agg and rb_at_least_agg, which anyone can
// hand to their input functions.
//
// Input: which of the three it is and the width, and the bytes.
#include <map>

#include "core/accumulator.h"
#include "fuzz/target.h"
#include "toolkit/audience.h"
#include "toolkit/bundle.h"
#include "toolkit/counts.h"
#include "unit/oracle.h"

namespace rb::test {

namespace {

enum Subject { kExpression, kEvalState, kAtLeastState, kSubjectCount };

constexpr uint64_t kMostToList = 5000;
constexpr size_t kMostTagsToTabulate = 8;

std::optional<Expression> parsed(std::string_view text) {
  Expression expression;
  const std::optional<Expression::Mistake> mistake = expression.parse(text);
  if (!mistake) return expression;
  EXPECT_LE(mistake->offset.value_or(0), text.size());
  return {};
}

std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

Set members_of(Bytes bytes, Width width) {
  return read_with_croaring(bytes, width).value().members;
}

// The truth table: member m has tag t if m has bit t.
Set satisfying(const Expression& expression) {
  std::vector<ByteString> columns;
  std::vector<Bitmap> sets;
  for (size_t tag = 0; tag < expression.tag_count(); ++tag) {
    Set column = set_of_range({0, (1U << kMostTagsToTabulate) - 1});
    std::erase_if(column, [&](Member row) { return (row >> tag % kMostTagsToTabulate & 1) == 0; });
    sets.emplace_back(columns.emplace_back(encode(column, Width::Bits32)), Width::Bits32);
  }
  return members_of(expression.evaluate(sets).bytes(), Width::Bits32);
}

void check_expression(const std::string& text) {
  const std::optional<Expression> expression = parsed(text);
  if (!expression) return;
  const Set table = satisfying(*expression);
  EXPECT_FALSE(std::ranges::binary_search(table, 0)) << "a member with no tag is selected";

  // These can fail to parse only by nesting too deep.
  if (const auto same = parsed("not not (" + text + ") or (" + text + ")")) {
    EXPECT_EQ(satisfying(*same), table);
  }
  if (const auto nothing = parsed("(" + text + ") and not (" + text + ")")) {
    EXPECT_EQ(satisfying(*nothing), Set{});
  }
}

// For each member, the number with bit i set if bitmap i has it. Nothing if there are too many.
std::optional<std::map<Member, uint64_t>> patterns_of(const Bundle& bundle) {
  std::map<Member, uint64_t> patterns;
  for (int bit = 0; const Bitmap& bitmap : bundle.bitmaps) {
    if (bit == 64 || Cursor(bitmap).count_until(kEndKey) > kMostToList) return {};
    const size_t size = bitmap.source.size();
    for (const Member member : members_of({bitmap.source.read(0, size), size}, bitmap.width)) {
      patterns[member] |= uint64_t{1} << bit;
    }
    ++bit;
  }
  return patterns;
}

template <class Selects>
void expect_selection(const Blob& result, const Bundle& bundle, Width width, Selects selects) {
  const auto patterns = patterns_of(bundle);
  if (!patterns) return;
  Set expected;
  for (const auto& [member, pattern] : *patterns) {
    if (selects(pattern)) expected.push_back(member);
  }
  EXPECT_TRUE(holds(result, expected, width));
}

void check_eval_state(const Bundle& bundle, Width width) {
  const std::optional<Expression> expression = parsed(as_text(bundle.setting));
  if (!expression || expression->tag_count() != bundle.bitmaps.size()) return;

  const Audience<Accumulator> audience(*expression, width);
  for (size_t tag = 0; tag < bundle.bitmaps.size(); ++tag) {
    audience.unions()[tag].add(bundle.bitmaps[tag]);
  }
  const Blob result = audience.select([](Accumulator& rows) { return rows.finish(); });
  if (expression->tag_count() > kMostTagsToTabulate) return;
  const Set table = satisfying(*expression);
  expect_selection(result, bundle, width,
                   [&](uint64_t pattern) { return std::ranges::binary_search(table, pattern); });
}

void check_at_least_state(const Bundle& bundle, Width width) {
  if (bundle.setting.size() != sizeof(int32_t) || load<int32_t>(bundle.setting.data()) < 1) return;
  const uint64_t k = load<int32_t>(bundle.setting.data());
  Counts counts(k, width);
  if (counts.digit_count() != bundle.bitmaps.size()) return;

  // Twice, as when two workers have seen the same rows.
  for (size_t i = 0; i < 2 * counts.digit_count(); ++i) counts.add(bundle.bitmaps[i / 2], i / 2);
  expect_selection(counts.at_least(k), bundle, width, [&](uint64_t seen) { return 2 * seen >= k; });
}

std::string sample_expression(Random& random, int depth) {
  if (depth == 0 || random.one_in(4)) {
    return random.among({"a", "b", "vip", "city:7", "\"x y\"", "\"a\"\"b\"", "\xc3\xa9"});
  }
  std::string text = "(" + sample_expression(random, depth - 1);
  text += random.among({" and ", " OR ", " xor ", "&", "|", "#", " and not ", "&!"});
  return text + sample_expression(random, depth - 1) + ")";
}

}  // namespace

void check_input(Bytes input) {
  const uint8_t mode = take_byte(input);
  const Width width = kWidths[mode % 2];
  const int subject = mode / 2 % kSubjectCount;
  if (subject == kExpression) {
    check_expression(std::string(as_text(input)));
    return;
  }
  std::optional<Bundle> bundle;
  if (const auto raised = raised_by([&] { bundle.emplace(input, width).validate(); })) {
    EXPECT_EQ(raised->fault, Fault::InvalidBytes);
  } else if (bundle) {
    (subject == kEvalState ? check_eval_state : check_at_least_state)(*bundle, width);
  }
}

ByteString sample_input(Random& random) {
  ByteString input(1, random.bits());
  const Width width = kWidths[input[0] % 2];
  const int subject = input[0] / 2 % kSubjectCount;

  const std::string text = sample_expression(random, 3);
  ByteString setting(text.begin(), text.end());
  if (subject == kExpression) {
    append(input, setting);
    return input;
  }
  size_t count = parsed(text).value_or(Expression()).tag_count();
  if (subject == kAtLeastState) {
    const uint32_t k = random.size(40);
    setting.resize(sizeof k);
    store(setting.data(), k);
    count = Counts(k, width).digit_count();
  }
  Blob bundle;
  append_piece(bundle, setting);
  for (; count > 0; --count) {
    append_piece(bundle, encode(sample_set(random, width), width, random.one_of(kForms)));
  }
  append(input, bundle.bytes());
  return input;
}

}  // namespace rb::test
