#include "core/member_list.h"

#include <algorithm>

#include "core/conversion.h"
#include "core/measure.h"
#include "core/search.h"
#include "core/sort.h"
#include "core/tally.h"

namespace rb {

namespace {

// Up to this many newcomers, a memmove each beats a merge.
constexpr size_t kMaxToInsert = 4;

// Past this many members of one key, finding their end first lets them be copied by vectors.
constexpr size_t kLongStretch = 128;

// Merges the sorted halves on either side of `middle`, from the top down.
template <class T>
void merge_halves(std::span<T> items, size_t middle) {
  if (middle == 0 || items[middle - 1] <= items[middle]) return;
  Buffer<T> upper;
  upper.reserve(items.size() - middle);
  in_batches(upper.capacity(), [&](size_t begin, size_t end) {
    std::copy_n(&items[middle + begin], end - begin, upper.data() + begin);
  });
  size_t i = middle;
  size_t j = upper.capacity();
  if (j <= middle / 32) {
    // Long stretches of the lower half lie between the few newcomers, and move in one piece.
    for (; j > 0; --j) {
      if (j % 4096 == 0) host::check_interrupts();
      const T item = upper[j - 1];
      const size_t place = count_leading(items.first(i), [=](T other) { return other <= item; });
      move_bytes(reinterpret_cast<uint8_t*>(items.data() + place + j),
                 reinterpret_cast<uint8_t*>(items.data() + place), (i - place) * sizeof(T));
      items[place + j - 1] = item;
      i = place;
    }
  }
  for (size_t out = i + j; j > 0;) {
    const size_t stop = out - std::min<size_t>(out, 1 << 20);
    while (out > stop && j > 0) {
      const T lower = items[i - (i > 0)];
      const bool from_lower = (i > 0) & (lower > upper[j - 1]);
      items[--out] = from_lower ? lower : upper[j - 1];
      i -= from_lower;
      j -= !from_lower;
    }
    if (stop > 0) host::check_interrupts();
  }
  upper.release();
}

template <class T>
size_t resolve_repeats(Op op, std::span<T> items) {
  T repeats = 0;
  in_batches(items.size() - 1, [&](size_t begin, size_t end) {
    T found = 0;
    for (size_t i = begin; i < end; ++i) found |= items[i] == items[i + 1];
    repeats |= found;
  });
  if (repeats == 0) return items.size();

  size_t kept = 1;
  in_batches(items.size() - 1, [&](size_t begin, size_t end) {
    size_t count = kept;
    T previous = items[count - (count > 0)];
    for (const T item : items.subspan(begin + 1, end - begin)) {
      if (op == Op::Xor && count > 0 && items[count - 1] == item) {
        --count;
        continue;
      }
      items[count] = item;
      count += op == Op::Xor || item != previous;
      previous = item;
    }
    kept = count;
  });
  return kept;
}

}  // namespace

MemberList::MemberList(Width width, const Source& source, size_t offset, size_t count)
    : item_bits_(width == Width::Bits64 ? 64 : 32), width_(width) {
  visit([&](auto& items) {
    items.reserve(count);
    source.copy(offset, count * sizeof items[0], reinterpret_cast<uint8_t*>(items.extend(count)));
  });
}

void MemberList::rebase(Member member) {
  MemberList wider(width_);
  wider.item_bits_ = item_bits_;
  if (capacity() > 0) wider.item_bits_ = (member ^ base_) >> 32 == 0 ? 32 : 64;
  wider.base_ = member & ~(UINT64_MAX >> (64 - wider.item_bits_));
  wider.settled_ = settled_;
  visit([&](auto& items) {
    wider.visit([&](auto& wide_items) {
      wide_items.resize(items.size());
      in_batches(items.size(), [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) wide_items[i] = base_ + items[i];
      });
    });
    items.release();
  });
  *this = wider;
}

void MemberList::settle(Op op) {
  visit([&](auto& members) {
    // A merge costs about as much as sorting, for each member that it moves.
    const size_t kept = members.size() > 2 * settled_ ? 0 : settled_;
    if (members.size() - settled_ <= kMaxToInsert) {
      members.resize(insert_each(op, members.span(), settled_));
    } else if (const auto tallied = kept == 0 ? tally(op, members.span()) : std::nullopt) {
      members.resize(*tallied);
    } else {
      sort(members.span().subspan(kept));
      merge_halves(members.span(), kept);
      members.resize(resolve_repeats(op, members.span()));
    }
    settled_ = members.size();
  });
}

template <class Out>
size_t MemberList::write(Out& writer, size_t from, Key end) {
  alignas(64) static Low values[kContainerSpan];
  alignas(64) static ContainerBuffer room;
  return visit([&](auto& buffer) {
    const std::span items = buffer.span();
    const Member base = base_;
    size_t i = from;
    while (i < items.size() && key_of(base + items[i]) < end) {
      const Key key = key_of(base + items[i]);
      const auto has_key = [=](Member item) { return key_of(base + item) == key; };
      const std::span rest = items.subspan(i, std::min<size_t>(items.size() - i, kContainerSpan));
      size_t count = 0;
      if (rest.size() > kLongStretch && has_key(rest[kLongStretch])) {
        host::check_interrupts();
        count = count_leading(rest, has_key);
        std::ranges::transform(rest.first(count), values, low_of);
      } else {
        for (; count < rest.size() && has_key(rest[count]); ++count)
          values[count] = low_of(rest[count]);
      }
      i += count;
      const Container array = Container::array({values, count});
      writer.append(key, count == 1 ? array : smallest(array, room));
    }
    return i;
  });
}

template size_t MemberList::write(Writer& writer, size_t from, Key end);
template size_t MemberList::write(Measure& writer, size_t from, Key end);

Blob MemberList::build() {
  settle(Op::Or);
  const size_t expected = 2 * size() + 8 * std::min<size_t>(size(), 1024) + 20;
  const Blob set = build_within_limit(width_, {.expected = expected, .most = most_bytes()},
                                      [&](auto& out) { write(out, 0, kEndKey); });
  release();
  return set;
}

}  // namespace rb
