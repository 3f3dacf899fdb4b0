#include "toolkit/venn.h"

#include <algorithm>
#include <new>
#include <utility>

#include "core/container_algebra.h"
#include "core/conversion.h"

namespace rb {

namespace {

constexpr size_t kMaxPiecesForAlgebra = 64;

constexpr uint32_t kNoGroup = UINT32_MAX;

struct Input {
  Key key;
  uint32_t source;
  Cursor* cursor;
};

bool comes_later(const Input& left, const Input& right) {
  return left.key != right.key ? left.key > right.key : left.source > right.source;
}

}  // namespace

Venn::Venn(std::span<const Bitmap> bitmaps, Width width) : groups_(width) {
  Buffer<Input> heap;
  const auto enqueue = [&](uint32_t source, Cursor* cursor) {
    if (cursor->done()) return;
    heap.push({cursor->key(), source, cursor});
    std::push_heap(heap.begin(), heap.end(), comes_later);
  };
  groups_.charge(bitmaps.size() * (sizeof(Cursor) + sizeof(Input) + sizeof(Piece)));
  auto* cursors = static_cast<Cursor*>(host::allocate(bitmaps.size() * sizeof(Cursor)));
  for (size_t i = 0; i < bitmaps.size(); ++i) {
    host::check_interrupts();
    enqueue(i + 1, new (&cursors[i]) Cursor(bitmaps[i]));
  }

  Buffer<Piece> pieces;
  while (!heap.empty()) {
    const Key key = heap[0].key;
    for (pieces.resize(0); !heap.empty() && heap[0].key == key; heap.resize(heap.size() - 1)) {
      host::check_interrupts();
      pieces.push({heap[0].source, heap[0].cursor->container()});
      std::pop_heap(heap.begin(), heap.end(), comes_later);
    }
    divide(key, pieces.span());
    for (const Piece& piece : pieces) {
      cursors[piece.source - 1].next();
      enqueue(piece.source, &cursors[piece.source - 1]);
    }
  }

  std::sort(headings_.begin(), headings_.end(), [&](const Heading& left, const Heading& right) {
    host::check_interrupts();
    return std::ranges::lexicographical_compare(sources_of(left), sources_of(right));
  });
}

std::optional<Venn::Region> Venn::next() {
  if (returned_ == headings_.size()) return {};
  const Heading& heading = headings_[returned_++];
  return Region{sources_of(heading), groups_.finish(heading.group)};
}

// Labels take a short step for each value. Container algebra takes a longer one for each piece and
// region, and regions are few only if the pieces are, or if these are made of long runs.
bool Venn::favours_algebra(std::span<const Piece> pieces) {
  constexpr size_t kFewPieces = 6;
  constexpr size_t kStepCost = 16;
  if (pieces.size() <= kFewPieces) return true;
  size_t values = 0;
  size_t bytes = 0;
  for (const Piece& piece : pieces) {
    values += piece.container.cardinality;
    bytes += piece.container.size();
  }
  return pieces.size() <= kMaxPiecesForAlgebra && kStepCost * bytes * pieces.size() < values;
}

void Venn::divide(Key key, std::span<const Piece> pieces) {
  if (!favours_algebra(pieces)) {
    divide_by_labels(key, pieces);
    return;
  }
  // Each value is dealt with under the first piece that has it.
  for (size_t first = 0; first < pieces.size(); ++first) {
    alignas(64) static ContainerBuffer rooms[kMaxPiecesForAlgebra];
    Container part = pieces[first].container;
    for (size_t earlier = 0; earlier < first && !part.empty(); ++earlier) {
      part = combine(Op::AndNot, part, pieces[earlier].container, rooms[earlier]);
    }
    const List alone = lists_.extended(SourceLists::kEmpty, pieces[first].source);
    divide_by_algebra(key, part, alone, pieces.subspan(first + 1));
  }
}

// `part` is in the sources of `list`, and in no other before those of `rest`.
void Venn::divide_by_algebra(Key key, Container part, List list, std::span<const Piece> rest) {
  if (part.empty()) return;
  if (rest.empty()) {
    groups_.append(group_of(list), key, part);
    return;
  }
  alignas(64) static ContainerBuffer rooms[kMaxPiecesForAlgebra];
  ContainerBuffer& room = rooms[rest.size()];
  const Container inside = combine(Op::And, part, rest[0].container, room);
  if (!inside.empty()) {
    divide_by_algebra(key, inside, lists_.extended(list, rest[0].source), rest.subspan(1));
    if (inside.cardinality == part.cardinality) return;
    part = combine(Op::AndNot, part, rest[0].container, room);
  }
  divide_by_algebra(key, part, list, rest.subspan(1));
}

void Venn::divide_by_labels(Key key, std::span<const Piece> pieces) {
  if (labels_.empty()) std::fill_n(labels_.extend(kContainerSpan), kContainerSpan, List{});

  alignas(64) static ContainerBuffer all;
  std::memset(all.words, 0, kBitsetBytes);
  for (const Piece& piece : pieces) {
    host::check_interrupts();
    apply(Op::Or, piece.container, all.words);
    const size_t known = lists_.size();
    for (const uint16_t value : list_values(piece.container, listed_)) {
      labels_[value] = lists_.extended(labels_[value], piece.source);
    }
    groups_.charge((lists_.size() - known) * SourceLists::kBytesForList);
  }
  groups_.deal(key, list_values(smallest_of_bitset(all.bitset, all), listed_), [&](uint16_t value) {
    return group_of(std::exchange(labels_[value], SourceLists::kEmpty));
  });
}

uint32_t Venn::group_of(List list) {
  while (group_of_list_.size() <= list) group_of_list_.push(kNoGroup);
  uint32_t& group = group_of_list_[list];
  if (group == kNoGroup) [[unlikely]] {
    host::check_interrupts();
    group = groups_.add_group();
    const uint32_t start = sources_.size();
    lists_.spell(list, sources_);
    headings_.push({group, start, static_cast<uint32_t>(sources_.size() - start)});
    groups_.charge(sources_of(headings_.back()).size_bytes());
  }
  return group;
}

std::span<const uint32_t> Venn::sources_of(const Heading& heading) const {
  return sources_.span().subspan(heading.start, heading.count);
}

}  // namespace rb
