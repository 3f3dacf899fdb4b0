// The regions of a Venn diagram: members grouped by which of several bitmaps hold them.
#pragma once

#include <optional>

#include "toolkit/groups.h"
#include "toolkit/source_lists.h"

namespace rb {

class Venn {
 public:
  struct Region {
    std::span<const uint32_t> sources;  // from 1
    Blob members;
  };

  // The bitmaps are in memory.
  Venn(std::span<const Bitmap> bitmaps, Width width);

  // The regions that have members, in the order of their lists of sources.
  std::optional<Region> next();

 private:
  using List = SourceLists::List;

  struct Piece {
    uint32_t source;
    Container container;
  };

  // A group's sources, as a part of `sources_`.
  struct Heading {
    uint32_t group;
    uint32_t start;
    uint32_t count;
  };

  static bool favours_algebra(std::span<const Piece> pieces);
  void divide(Key key, std::span<const Piece> pieces);
  void divide_by_algebra(Key key, Container part, List list, std::span<const Piece> rest);
  void divide_by_labels(Key key, std::span<const Piece> pieces);
  uint32_t group_of(List list);
  std::span<const uint32_t> sources_of(const Heading& heading) const;

  SourceLists lists_;
  Groups groups_;
  Buffer<uint32_t> group_of_list_;
  Buffer<Heading> headings_;
  Buffer<uint32_t> sources_;
  size_t returned_ = 0;

  Buffer<List> labels_;  // for each value of a container; all empty between keys
  Buffer<Low> listed_;
};

}  // namespace rb
