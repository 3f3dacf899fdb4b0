#include "toolkit/expression.h"

#include <bitset>
#include <string>

#include "unit/expect.h"

namespace rb::test {
namespace {

// Member m has tag t if bit t of m is set, so the members of a result are its truth table.
constexpr std::string_view kTags[] = {"a", "vip", "金卡", "Or_else", "city:7"};
using Table = std::bitset<32>;

Set members_of(Table table) {
  Set set;
  for (Member member = 0; member < table.size(); ++member) {
    if (table[member]) set.push_back(member);
  }
  return set;
}

Table table_of(size_t tag) {
  Table table;
  for (size_t member = 0; member < table.size(); ++member) table[member] = member >> tag & 1;
  return table;
}

struct Formula {
  std::string text;
  Table table;
  int binding;  // or 0, xor 1, and 2, the rest 3

  std::string within(int outer) const { return binding < outer ? "(" + text + ")" : text; }
};

Formula random_formula(Random& random, int depth) {
  if (depth == 0 || random.one_in(6)) {
    const size_t tag = random.below(std::size(kTags));
    const std::string quote = random.one_in(4) ? "\"" : "";
    return {quote + std::string(kTags[tag]) + quote, table_of(tag), 3};
  }
  const Formula left = random_formula(random, depth - 1);
  const int binding = static_cast<int>(random.below(4));
  if (binding == 3) return {random.among({"not ", "NOT\t", "!"}) + left.within(3), ~left.table, 3};

  const Formula right = random_formula(random, depth - 1);
  constexpr const char* kJoints[][3] = {
      {" or ", " OR ", "|"}, {" xor ", " Xor ", "#"}, {" and ", "\nAND ", "&"}};
  const Table tables[] = {left.table | right.table, left.table ^ right.table,
                          left.table & right.table};
  return {left.within(binding) + random.one_of(kJoints[binding]) + right.within(binding),
          tables[binding], binding};
}

Blob evaluate(const Expression& expression, Width width) {
  std::vector<ByteString> bytes(expression.tag_count());
  for (size_t tag = 0; tag < std::size(kTags); ++tag) {
    if (const auto number = expression.find(kTags[tag])) {
      bytes[*number] = encode(members_of(table_of(tag)), width);
    }
  }
  std::vector<Bitmap> sets;
  sets.reserve(bytes.size());
  for (const ByteString& each : bytes) sets.emplace_back(each, width);
  return expression.evaluate(sets);
}

TEST(Expression, AgreesWithItsTruthTable) {
  for_each_seed(1500, [](Random& random, Width width) {
    const Formula formula = random_formula(random, 4);
    SCOPED_TRACE(formula.text);
    Expression expression;
    const auto mistake = expression.parse(formula.text);
    ASSERT_EQ(mistake.has_value(), formula.table[0]);  // true of a member with no tag
    if (mistake) {
      EXPECT_EQ(mistake->failure.fault, Fault::InvalidParameter);
    } else {
      EXPECT_TRUE(holds(evaluate(expression, width), members_of(formula.table), width));
    }
  });
}

TEST(Expression, AnyBytesParseOrPointWithinTheText) {
  for_each_seed(3000, [](Random& random, Width /*width*/) {
    std::string text = random_formula(random, 3).text;
    for (uint64_t edits = random.size(4); edits > 0; --edits) {
      text[random.below(text.size())] =
          random.among({'(', ')', '"', '!', '\xe2', '\x80', static_cast<char>(random.bits())});
    }
    text.resize(1 + random.below(text.size()));
    Expression expression;
    if (const auto mistake = expression.parse(text)) {
      EXPECT_LE(mistake->offset.value_or(0), text.size());
    } else {
      EXPECT_GT(expression.tag_count(), 0);
    }
  });
}

}  // namespace
}  // namespace rb::test
