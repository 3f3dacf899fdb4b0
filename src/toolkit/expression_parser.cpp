#include <algorithm>
#include <utility>

#include "core/ascii.h"
#include "toolkit/expression.h"
#include "toolkit/expression_characters.h"

namespace rb {

namespace {

enum class Token : uint8_t { Tag, Not, And, Xor, Or, Open, Close, End, Bad };

struct Spelling {
  Token token;
  char symbol;
  std::string_view word;
};

constexpr Spelling kSpellings[] = {
    {Token::Not, '!', "not"}, {Token::And, '&', "and"}, {Token::Xor, '#', "xor"},
    {Token::Or, '|', "or"},   {Token::Open, '('},       {Token::Close, ')'},
};

}  // namespace

// Recursive descent. A mistake turns the current token Bad, which ends every loop.
class Expression::Parser {
 public:
  // Tags are written to `names`, without their quotes.
  Parser(Expression& expression, std::string_view text, char* names)
      : expression_(expression), size_(text.size()), rest_(text), names_(names) {}

  std::optional<Mistake> parse() {
    advance();
    const Term whole = chain(Token::Or);
    if (token_ != Token::End) fail_expecting("an operator (and, or, xor)");
    if (mistake_ || !whole.negated) return mistake_;
    return Mistake{{.fault = Fault::InvalidParameter,
                    .message = "tag expression would select everyone outside its tags",
                    .detail = "It is true of a member that has none of them.",
                    .hint = "Name the set to subtract from, as in \"everyone and not churned\"."}};
  }

 private:
  // The members of a node or, if negated, all others.
  struct Term {
    uint32_t node = kNone;
    bool negated = false;
  };

  Term chain(Token joint) {
    const auto next_term = [&] {
      return joint == Token::And ? operand() : chain(joint == Token::Or ? Token::Xor : Token::And);
    };
    Term term = next_term();
    if (token_ != joint) return term;

    // `a or b` is taken as `not (not a and not b)`.
    const bool inverted = joint == Token::Or;
    uint32_t first = kNone;
    size_t count = 0;
    size_t excluded = 0;
    for (; !mistake_; term = next_term()) {
      Node& node = expression_.nodes_[term.node];
      node.next = std::exchange(first, term.node);
      node.excluded = term.negated != inverted;
      ++count;
      excluded += node.excluded;
      if (!take(joint)) break;
    }
    if (joint == Token::Xor) {
      return {add({.first_operand = first, .op = Op::Xor}), excluded % 2 != 0};
    }
    if (excluded == count) return {add({.first_operand = first, .op = Op::Or}), !inverted};
    return {add({.first_operand = first, .op = Op::And}), inverted};
  }

  Term operand() {
    bool negated = false;
    while (take(Token::Not)) negated = !negated;

    Term term;
    if (token_ == Token::Tag) {
      term.node = add({.tag = tag_});
      expression_.tags_.push(tag_);
      advance();
    } else if (token_ != Token::Open) {
      fail_expecting("a tag, \"not\" or \"(\"");
    } else if (nesting_ == kMaxNesting) {
      fail({.fault = Fault::TooLarge,
            .message = host::format("tag expression nests deeper than %d levels", kMaxNesting)});
    } else {
      ++nesting_;
      advance();
      term = chain(Token::Or);
      --nesting_;
      if (!take(Token::Close)) fail_expecting("an operator (and, or, xor) or \")\"");
    }
    return {term.node, term.negated != negated};
  }

  uint32_t add(const Node& node) {
    expression_.nodes_.push(node);
    return expression_.nodes_.size() - 1;
  }

  bool take(Token token) {
    if (token_ != token) return false;
    advance();
    return true;
  }

  void advance() {
    Character next = first_character(rest_);
    for (; next.role == Role::Space; next = first_character(rest_)) rest_.remove_prefix(next.size);
    token_offset_ = size_ - rest_.size();
    if (rest_.empty()) {
      token_ = Token::End;
    } else if (next.role == Role::Letter) {
      read_word();
    } else if (rest_[0] == '"') {
      read_quoted();
    } else {
      read_symbol(next);
    }
  }

  char read_byte() {
    const char c = rest_[0];
    rest_.remove_prefix(1);
    return c;
  }

  void read_word() {
    const char* start = names_;
    for (Character next; (next = first_character(rest_)).role == Role::Letter;) {
      for (size_t i = 0; i < next.size; ++i) *names_++ = read_byte();
    }
    tag_ = {start, names_};
    token_ = Token::Tag;
    for (const Spelling& spelling : kSpellings) {
      if (equals_ignoring_case(tag_, spelling.word)) token_ = spelling.token;
    }
  }

  // As in SQL, two quotes in a row stand for one.
  void read_quoted() {
    const char* start = names_;
    for (read_byte(); !rest_.empty(); *names_++ = read_byte()) {
      if (rest_[0] != '"') continue;
      read_byte();
      if (!rest_.starts_with('"')) {
        tag_ = {start, names_};
        token_ = Token::Tag;
        return;
      }
    }
    fail_syntax("The quoted tag has no closing quote.");
  }

  void read_symbol(Character character) {
    const Spelling* found = std::ranges::find(kSpellings, rest_[0], &Spelling::symbol);
    if (found == std::end(kSpellings)) {
      fail_syntax(host::format("U+%04X, %s, is neither an operator nor allowed in an unquoted tag.",
                               character.code, character.name),
                  character.hint);
    } else {
      token_ = found->token;
      read_byte();
    }
  }

  void fail_expecting(const char* expected) {
    if (mistake_) return;
    fail_syntax(host::format("Expected %s%s.", expected,
                             token_ == Token::End ? ", but the expression ends" : ""),
                token_ == Token::Tag   ? "Write a tag that has a space in double quotes."
                : token_ == Token::Not ? "To subtract, write \"and not\"."
                                       : nullptr);
  }

  void fail_syntax(const char* detail, const char* hint = nullptr) {
    fail({Fault::InvalidText, "syntax error in tag expression", detail, hint});
  }

  void fail(const Failure& failure) {
    mistake_ = {failure, token_offset_};
    token_ = Token::Bad;
  }

  Expression& expression_;
  size_t size_;
  std::string_view rest_;
  char* names_;
  Token token_ = Token::End;
  size_t token_offset_ = 0;
  std::string_view tag_;
  int nesting_ = 0;
  std::optional<Mistake> mistake_;
};

std::optional<Expression::Mistake> Expression::parse(std::string_view text) {
  if (text.size() > kMaxSize) {
    return Mistake{
        {.fault = Fault::TooLarge,
         .message = host::format("tag expression is longer than %zu kB", kMaxSize / 1024)}};
  }
  auto* names = static_cast<char*>(host::allocate(text.size() + 1));
  if (const auto mistake = Parser(*this, text, names).parse()) return mistake;

  std::sort(tags_.begin(), tags_.end());
  tags_.resize(std::unique(tags_.begin(), tags_.end()) - tags_.begin());
  return {};
}

}  // namespace rb
