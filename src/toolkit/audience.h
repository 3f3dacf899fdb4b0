// The members that a tag expression selects, from rows of (tag, bitmap).
#pragma once

#include "toolkit/expression.h"

namespace rb {

// `Union` gathers the rows of one tag: an Accumulator, or a SlidingWindow if rows also leave.
template <class Union>
class Audience {
 public:
  Audience(const Expression& expression, Width width) : expression_(expression), width_(width) {
    unions_.reserve(expression.tag_count());
    while (unions_.size() < expression.tag_count()) unions_.push(Union(Op::Or, width));
  }

  const Expression& expression() const { return expression_; }

  // By the tags' numbers in the expression.
  std::span<Union> unions() const { return unions_.span(); }

  // `members_of(union)` gives a Blob.
  template <class MembersOf>
  Blob select(MembersOf members_of) const {
    Buffer<Blob> blobs;
    Buffer<Bitmap> sets;
    for (Union& rows : unions_) {
      host::check_interrupts();
      blobs.push(members_of(rows));
      sets.push(Bitmap(blobs.back().bytes(), width_));
    }
    const Blob selected = expression_.evaluate(sets.span());
    for (Blob& blob : blobs) {
      host::check_interrupts();
      blob.release();
    }
    blobs.release();
    sets.release();
    return selected;
  }

 private:
  Expression expression_;
  Buffer<Union> unions_;
  Width width_;
};

}  // namespace rb
