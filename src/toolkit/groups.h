// Many bitmaps written side by side, a key at a time.
#pragma once

#include "core/conversion.h"
#include "core/writer.h"

namespace rb {

class Groups {
 public:
  // All the groups are in memory at once, so together they get the room of one value.
  static void require_fit(uint64_t bytes) {
    if (bytes > Blob::kMaxSize) [[unlikely]] {
      host::fail({.fault = Fault::TooLarge,
                  .message = "the groups together exceed the maximum size of a result (1 GB)",
                  .hint = "Work on a narrower range of members at a time."});
    }
  }

  explicit Groups(Width width) : width_(width) {}

  size_t size() const { return groups_.size(); }

  // Returns the new group's number.
  uint32_t add_group() {
    charge(kBytesForGroup);
    groups_.push({Writer(width_)});
    return groups_.size() - 1;
  }

  // Counts memory against the limit.
  void charge(uint64_t bytes) { require_fit(bytes_ += bytes); }

  void append(uint32_t group, Key key, Container container) {
    charge(container.size() + kBytesForContainer);
    groups_[group].writer.append(key, container);
  }

  // Deals out ascending values, each to the group `group_of(value)`, which it may add.
  template <class GroupOf>
  void deal(Key key, Values values, GroupOf group_of) {
    for (const uint16_t value : values) {
      const uint32_t group = group_of(value);
      Buffer<Low>& hand = groups_[group].hand;
      if (hand.empty()) dealt_to_.push(group);
      hand.push(value);
    }
    for (const uint32_t group : dealt_to_) {
      alignas(64) static ContainerBuffer room;
      Buffer<Low>& hand = groups_[group].hand;
      append(group, key, smallest(Container::array(hand.span()), room));
      hand.resize(0);
    }
    dealt_to_.resize(0);
  }

  // The group's bitmap. Call it once for each.
  Blob finish(uint32_t group) { return groups_[group].writer.finish(); }

  static constexpr size_t kBytesForContainer = 8;

 private:
  static constexpr size_t kBytesForGroup = 256;

  struct Group {
    Writer writer;
    Buffer<Low> hand;
  };

  Buffer<Group> groups_;
  Buffer<uint32_t> dealt_to_;
  uint64_t bytes_ = 0;
  Width width_;
};

}  // namespace rb
