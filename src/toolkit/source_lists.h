// Ascending lists of numbers, each known by a small number of its own.
#pragma once

#include "core/arithmetic.h"
#include "core/buffer.h"

namespace rb {

// A list is a shorter one and one more source, so that equal lists are one.
class SourceLists {
 public:
  using List = uint32_t;
  static constexpr List kEmpty = 0;
  static constexpr size_t kBytesForList = 32;

  SourceLists() {
    nodes_.push({});
    reindex();
  }

  size_t size() const { return nodes_.size(); }

  // `source` is above all those in the list, and above 0.
  List extended(List list, uint32_t source) {
    if (nodes_[list].recent_source != source) [[unlikely]] {
      const List longer = find_or_add(list, source);
      nodes_[list].recent_source = source;
      nodes_[list].recent_extension = longer;
    }
    return nodes_[list].recent_extension;
  }

  // Appends the list's sources to `out`.
  void spell(List list, Buffer<uint32_t>& out) const {
    const size_t start = out.size();
    for (; list != kEmpty; list = nodes_[list].shorter) out.push(nodes_[list].source);
    std::reverse(out.begin() + start, out.end());
  }

 private:
  struct Node {
    List shorter;
    uint32_t source;
    uint32_t recent_source;
    List recent_extension;
  };

  // Where the list is in the index, or would go.
  List& place_of(List shorter, uint32_t source) const {
    const uint64_t hash = (uint64_t{shorter} << 32 | source) * kGoldenStep;
    for (size_t place = hash >> (64 - std::countr_zero(index_.size()));; ++place) {
      List& list = index_[place & (index_.size() - 1)];
      if (list == kEmpty || (nodes_[list].shorter == shorter && nodes_[list].source == source)) {
        return list;
      }
    }
  }

  List find_or_add(List shorter, uint32_t source) {
    if (2 * nodes_.size() > index_.size()) reindex();
    List& list = place_of(shorter, source);
    if (list == kEmpty) {
      list = nodes_.size();
      nodes_.push({shorter, source});
    }
    return list;
  }

  void reindex() {
    index_.resize(std::max<size_t>(16, 2 * index_.size()));
    std::fill(index_.begin(), index_.end(), kEmpty);
    in_batches(nodes_.size() - 1, [&](size_t begin, size_t end) {
      for (List list = begin + 1; list <= end; ++list) {
        place_of(nodes_[list].shorter, nodes_[list].source) = list;
      }
    });
  }

  Buffer<Node> nodes_;
  Buffer<List> index_;  // open addressing
};

}  // namespace rb
