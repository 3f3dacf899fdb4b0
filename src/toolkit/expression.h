// A tag expression, such as `(vip or gold) and active and not churned`.
//
//   either  = one { (or | "|") one }
//   one     = all { (xor | "#") all }
//   all     = operand { (and | "&") operand }
//   operand = { not | "!" } ( tag | "(" either ")" )
#pragma once

#include <optional>
#include <string_view>

#include "core/bitmap.h"
#include "core/operation.h"

namespace rb {

class Expression {
 public:
  static constexpr size_t kMaxSize = size_t{256} * 1024;
  static constexpr int kMaxNesting = 100;

  // Why the text is refused. A syntax error has Fault::InvalidText.
  struct Mistake {
    Failure failure;
    std::optional<size_t> offset;  // in bytes
  };

  // Call it once, with UTF-8. The expression is of no use after a mistake.
  std::optional<Mistake> parse(std::string_view text);

  // Each tag has one number, however often it is named.
  size_t tag_count() const { return tags_.size(); }
  std::optional<size_t> find(std::string_view tag) const;

  // `sets` has the members of each tag, in memory.
  Blob evaluate(std::span<const Bitmap> sets) const;

 private:
  class Parser;
  class Evaluation;

  static constexpr uint32_t kNone = UINT32_MAX;

  // A tag, or an operation on a chain of operands. Negations are gone: what is left of them is the
  // `excluded` operands of an And, which always has one that is not.
  struct Node {
    std::string_view tag;
    uint32_t first_operand = kNone;
    uint32_t next = kNone;
    Op op = Op::Or;
    bool excluded = false;
  };

  Buffer<Node> nodes_;  // the root is last
  Buffer<std::string_view> tags_;
};

}  // namespace rb
