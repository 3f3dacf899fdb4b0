#include "toolkit/expression.h"

#include <algorithm>

#include "core/accumulator.h"
#include "core/algebra.h"
#include "core/transform.h"

namespace rb {

class Expression::Evaluation {
 public:
  Evaluation(const Expression& expression, std::span<const Bitmap> sets)
      : expression_(expression), sets_(sets), width_(sets[0].width) {}

  // `node` is an operation.
  Blob result(const Node& node) const {
    return node.op == Op::And ? intersection(node) : sum(node, node.op, false);
  }

 private:
  template <class Use>
  void with_members(const Node& node, Use use) const {
    host::check_interrupts();
    if (node.first_operand == kNone) {
      use(sets_[expression_.find(node.tag).value_or(0)]);
    } else {
      Blob members = result(node);
      use(view(members));
      members.release();
    }
  }

  template <class Use>
  void each_operand(const Node& node, Use use) const {
    for (uint32_t i = node.first_operand; i != kNone; i = expression_.nodes_[i].next) {
      use(expression_.nodes_[i]);
    }
  }

  // An accumulator keeps a chain of thousands of tags linear.
  Blob sum(const Node& node, Op op, bool only_excluded) const {
    Accumulator total(op, width_);
    each_operand(node, [&](const Node& operand) {
      if (only_excluded && !operand.excluded) return;
      with_members(operand, [&](const Bitmap& members) { total.add(members); });
    });
    return total.finish();
  }

  Blob intersection(const Node& node) const {
    Accumulator common(Op::And, width_);
    bool excludes = false;
    each_operand(node, [&](const Node& operand) {
      excludes |= operand.excluded;
      if (operand.excluded) return;
      with_members(operand, [&](const Bitmap& members) { common.add(members); });
    });
    Blob included = common.finish();
    if (!excludes) return included;

    Blob excluded = sum(node, Op::Or, true);
    const Blob rest = combine(Op::AndNot, view(included), view(excluded));
    included.release();
    excluded.release();
    return rest;
  }

  Bitmap view(const Blob& blob) const { return {blob.bytes(), width_}; }

  const Expression& expression_;
  std::span<const Bitmap> sets_;
  Width width_;
};

std::optional<size_t> Expression::find(std::string_view tag) const {
  const std::string_view* found = std::lower_bound(tags_.begin(), tags_.end(), tag);
  if (found == tags_.end() || *found != tag) return {};
  return found - tags_.begin();
}

Blob Expression::evaluate(std::span<const Bitmap> sets) const {
  return nodes_.size() == 1 ? copy_of(sets[0]) : Evaluation(*this, sets).result(nodes_.back());
}

}  // namespace rb
