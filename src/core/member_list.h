// Members in any order and with repeats, on their way into a bitmap.
#pragma once

#include "core/operation.h"
#include "core/writer.h"

namespace rb {

// The high bits that all members share are kept once, so each takes 2, 4 or 8 bytes.
// NOLINTNEXTLINE(bugprone-tagged-union-member-count): the tag is item_bits_, not width_
class MemberList {
 public:
  explicit MemberList(Width width) : width_(width) {}

  // From the `count` integers at `offset`, which are as wide as the bitmap's members.
  MemberList(Width width, const Source& source, size_t offset, size_t count);

  // Calls `function` with the Buffer of items. A member is base() plus its item.
  template <class Function>
  decltype(auto) visit(Function function) {
    if (item_bits_ == 32) return function(medium_);
    return item_bits_ == 64 ? function(wide_) : function(narrow_);
  }

  Member base() const { return base_; }
  Width width() const { return width_; }
  bool has_one_key() const { return item_bits_ == 16; }
  size_t settled() const { return settled_; }

  // The three buffers differ only in what they point to.
  size_t size() const { return narrow_.size(); }
  size_t capacity() const { return narrow_.capacity(); }

  // Whether add() would allocate nothing.
  bool has_room_for(Member member) const { return size() < capacity() && shares_base(member); }

  void add(Member member) {
    if (!shares_base(member)) [[unlikely]] {
      rebase(member);
    }
    visit([=](auto& items) { items.push(member); });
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
  // index after them. `Out` is a Writer or a Measure.
  template <class Out>
  size_t write(Out& writer, size_t from, Key end);

  // No set of these members is larger.
  uint64_t most_bytes() const {
    constexpr uint64_t kLargestBucket = uint64_t{513} << 20;
    return std::min(size() * singleton_size(width_),
                    item_bits_ == 64 ? UINT64_MAX : kLargestBucket);
  }

  // The set of the members. Frees the list.
  Blob build();

  void release() {
    visit([](auto& members) { members.release(); });
    settled_ = 0;
  }

 private:
  bool shares_base(Member member) const {
    return (member ^ base_) <= UINT64_MAX >> (64 - item_bits_);
  }
  void rebase(Member member);

  union {
    Buffer<uint16_t> narrow_{};
    Buffer<uint32_t> medium_;
    Buffer<uint64_t> wide_;
  };
  Member base_ = 0;
  uint32_t settled_ = 0;
  uint8_t item_bits_ = 16;
  Width width_;
};

}  // namespace rb
