// Members in any order and with repeats, on their way into a bitmap.
#pragma once

#include "core/operation.h"
#include "core/writer.h"

namespace rb {

class MemberList {
 public:
  explicit MemberList(Width width) : width_(width) {}

  // Calls `function` with the Buffer of members, whose elements are as wide as the bitmap's.
  template <class Function>
  decltype(auto) visit(Function function) {
    return width_ == Width::Bits64 ? function(wide_) : function(narrow_);
  }

  Width width() const { return width_; }
  size_t size() const { return width_ == Width::Bits64 ? wide_.size() : narrow_.size(); }
  size_t settled() const { return settled_; }
  size_t capacity() const {
    return width_ == Width::Bits64 ? wide_.capacity() : narrow_.capacity();
  }

  void add(Member member) {
    visit([=](auto& members) { members.push(member); });
  }

  // Sorts, and resolves repeats: Or keeps one of each, and Xor cancels them in pairs. What an
  // earlier call sorted is only merged with what came since.
  void settle(Op op);

  // Removes the members for which `take(member)` is true: among all, or only the unsettled.
  template <class Take>
  void remove_if(bool settled_too, Take take) {
    visit([&](auto& members) {
      const size_t start = settled_too ? 0 : settled_;
      const size_t old_settled = settled_;
      size_t kept = start;
      in_batches(members.size() - start, [&](size_t begin, size_t end) {
        for (size_t i = start + begin; i < start + end; ++i) {
          if (!take(members[i])) members[kept++] = members[i];
          if (i < old_settled) settled_ = kept;
        }
      });
      members.resize(kept);
    });
  }

  // Appends the settled members from index `from` on whose keys are below `end`, and returns the
  // index after them.
  size_t write(Writer& writer, size_t from, Key end);

  // The set of the members. Frees the list.
  Blob build();

  void release() {
    visit([](auto& members) { members.release(); });
    settled_ = 0;
  }

 private:
  union {
    Buffer<uint32_t> narrow_{};
    Buffer<uint64_t> wide_;
  };
  uint32_t settled_ = 0;
  Width width_;
};

}  // namespace rb
