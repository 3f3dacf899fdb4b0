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

  // Gives blocks of all members, or only of the unsettled, to `sift(block, out)`. That writes those
  // that stay to `out`, which may overlap the block, and returns their end.
  static constexpr size_t kBlock = 64;
  template <class Sift>
  void sift(bool settled_too, Sift sift) {
    visit([&](auto& members) {
      auto* kept = members.data() + (settled_too ? 0 : settled_);
      const auto sift_part = [&](size_t begin, size_t end) {
        for (; begin < end; begin += kBlock) {
          if (begin / kBlock % 4096 == 4095) host::check_interrupts();
          kept = sift(members.span().subspan(begin, std::min(kBlock, end - begin)), kept);
        }
      };
      const size_t old_settled = settled_;
      sift_part(kept - members.data(), old_settled);
      settled_ = kept - members.data();
      sift_part(old_settled, members.size());
      members.resize(kept - members.data());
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
