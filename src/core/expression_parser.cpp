#include <algorithm>
#include <utility>

#include "core/expression.h"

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

// What word processors and East Asian keyboards give for spaces, quotes and operators. Taken as
// part of a tag, these would make it match no row, and the answer would be silently wrong.
constexpr std::string_view kLookAlikes[] = {"\u00a0", "\u3000", "\u201c", "\u201d", "\uff01",
                                            "\uff03", "\uff06", "\uff08", "\uff09", "\uff5c"};

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// No server encoding uses an ASCII byte within a longer character.
bool continues_word(std::string_view rest) {
  if (rest.empty()) return false;
  const char c = to_lower(rest[0]);
  if (static_cast<uint8_t>(c) >= 0x80) {
    return std::ranges::none_of(kLookAlikes, [=](std::string_view look_alike) {
      return rest.size() >= look_alike.size() &&
             std::equal(look_alike.begin(), look_alike.end(), rest.begin());
    });
  }
  return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '.' || c == ':';
}

}  // namespace

// Recursive descent. A mistake turns the current token Bad, which ends every loop.
class Expression::Parser {
 public:
  // Tags are written to `names`, without their quotes.
  Parser(Expression& expression, char* names)
      : expression_(expression), rest_(expression.text_), names_(names) {}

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
    if (joint == Token::Xor)
      return {add({.first_operand = first, .op = Op::Xor}), excluded % 2 != 0};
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
    while (!rest_.empty() && is_space(rest_[0])) rest_.remove_prefix(1);
    token_offset_ = expression_.text_.size() - rest_.size();
    if (rest_.empty()) {
      token_ = Token::End;
    } else if (continues_word(rest_)) {
      read_word();
    } else if (rest_[0] == '"') {
      read_quoted();
    } else {
      read_symbol();
    }
  }

  char read_byte() {
    const char c = rest_[0];
    rest_.remove_prefix(1);
    return c;
  }

  void read_word() {
    const char* start = names_;
    while (continues_word(rest_)) *names_++ = read_byte();
    tag_ = {start, names_};
    token_ = Token::Tag;
    for (const Spelling& spelling : kSpellings) {
      if (std::ranges::equal(tag_, spelling.word, {}, to_lower)) token_ = spelling.token;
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

  void read_symbol() {
    const Spelling* found = std::ranges::find(kSpellings, read_byte(), &Spelling::symbol);
    if (found == std::end(kSpellings)) {
      fail_syntax("This character is neither an operator nor allowed in an unquoted tag.",
                  "Write such a tag in double quotes. To subtract, write \"and not\".");
    } else {
      token_ = found->token;
    }
  }

  void fail_expecting(const char* expected) {
    if (mistake_) return;
    fail_syntax(host::format("Expected %s%s.", expected,
                             token_ == Token::End ? ", but the expression ends" : ""));
  }

  void fail_syntax(const char* detail, const char* hint = nullptr) {
    fail({Fault::InvalidText, "syntax error in tag expression", detail, hint});
  }

  void fail(const Failure& failure) {
    mistake_ = {failure, token_offset_};
    token_ = Token::Bad;
  }

  Expression& expression_;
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
  auto* copy = static_cast<char*>(host::allocate(2 * text.size() + 1));
  char* names = std::ranges::copy(text, copy).out;
  text_ = {copy, text.size()};
  if (const auto mistake = Parser(*this, names).parse()) return mistake;

  std::sort(tags_.begin(), tags_.end());
  tags_.resize(std::unique(tags_.begin(), tags_.end()) - tags_.begin());
  return {};
}

}  // namespace rb
