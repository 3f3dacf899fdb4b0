#include "core/accumulator.h"

#include <new>
#include <utility>

#include "core/algebra.h"
#include "core/conversion.h"
#include "core/kernels.h"
#include "core/lookup.h"
#include "core/measure.h"
#include "core/sort.h"
#include "core/transform.h"

namespace rb {

namespace {

// From this many members on, a slot is smaller than their place in the loose list.
constexpr uint32_t kCrowd = 24;

// Under a single key the list is as compact as a slot, which then pays only in time.
constexpr uint32_t kLoneCrowd = 256;

// A list this short is not worth sorting to save room.
constexpr size_t kMinToSettle = 64;

// Past this size, merging costs more than what it may save in setting up slots.
constexpr size_t kMaxBytesToMerge = size_t{32} * 1024;

template <class T, class... Arguments>
T* create(Arguments... arguments) {
  return new (host::allocate(sizeof(T))) T(arguments...);
}

// Writes the members that have no slot to `out`, and returns their end.
template <class T>
T* move_to_slots(Op op, Member base, std::span<T> block, const SlotTable& table, T* out) {
  T differing = 0;
  for (const T member : block) differing |= member ^ block[0];

  // Ids that come in order need one lookup.
  if (Slot* slot = key_of(differing) == 0 ? table.find(key_of(base + block[0])) : nullptr) {
    for (const T member : block) slot->add(op, low_of(member));
    return out;
  }
  Slot* slots[MemberList::kBlock];
  for (size_t i = 0; i < block.size(); ++i) {
    slots[i] = table.find(key_of(base + block[i]));
    if (slots[i]) slots[i]->prefetch(low_of(block[i]));
  }
  for (size_t i = 0; i < block.size(); ++i) {
    if (slots[i]) {
      slots[i]->add(op, low_of(block[i]));
    } else {
      *out++ = block[i];
    }
  }
  return out;
}

}  // namespace

void Accumulator::add(const Bitmap& bitmap) {
  if (op_ == Op::And) {
    if (decided_) return;
    merge(bitmap);
    decided_ = is_empty(whole());
  } else if (merges_left_ > 0 && bitmap.source.size() <= kMaxBytesToMerge && !is_spread()) {
    --merges_left_;
    merge(bitmap);
  } else {
    spread_whole();
    spread(bitmap);
  }
}

[[gnu::always_inline]] inline void Accumulator::spread(Key key, Container container) {
  if (container.cardinality == 1) {
    add(member_of(key, load<uint16_t>(container.data)));
  } else if (Slot* slot = slot_for(key)) {
    slot->add(op_, container);
  } else if (container.cardinality >= kCrowd) {
    new_slot(key).add(op_, container);
  } else {
    alignas(2) Low listed[kCrowd + kValueSlack];
    write_values(container, listed);
    for (const uint16_t value : Values{listed, container.cardinality}) add(member_of(key, value));
  }
}

// The end of a loop over each array would be mispredicted, so one loop sets the bits of all.
void Accumulator::spread(const ShortArrays& arrays) {
  alignas(64) static uint64_t nowhere[kBitsetWords];
  uint64_t* bitsets[ShortArrays::kMaxCount];
  uint8_t is_last[ShortArrays::kMaxCount * ShortArrays::kMaxMeanLength];
  std::memset(is_last, 0, arrays.values.size());

  size_t at = 0;
  bool any = false;
  for (size_t i = 0; const Descriptor descriptor : arrays.descriptors) {
    const Key key = arrays.bucket_key | descriptor.key;
    const Slot* slot = table_->find(key);
    uint64_t* bitset = slot ? slot->uncounted_bitset() : nullptr;
    if (!bitset) spread(key, Container::array(arrays.values.subspan(at, descriptor.cardinality())));
    any |= bitset != nullptr;
    bitsets[i++] = bitset ? bitset : nowhere;
    at += descriptor.cardinality();
    is_last[at - 1] = 1;
  }
  if (any) kernels->apply_to_each(op_, arrays.values, is_last, bitsets);
}

void Accumulator::spread(const Bitmap& bitmap) {
  for (Cursor cursor(bitmap); !cursor.done();) {
    if (const ShortArrays arrays = table_ ? cursor.short_arrays() : ShortArrays{}) {
      spread(arrays);
      cursor.pass(arrays);
    } else {
      spread(cursor.key(), cursor.container());
      cursor.next();
    }
  }
}

Bitmap Accumulator::whole() const { return {whole_->bytes(), width()}; }

void Accumulator::merge(const Bitmap& bitmap) {
  if (!whole_) {
    whole_ = create<Blob>(copy_of(bitmap));
  } else {
    std::exchange(*whole_, combine(op_, whole(), bitmap)).release();
  }
}

void Accumulator::spread_whole() {
  if (!whole_) return;
  spread(whole());
  release_whole();
}

void Accumulator::release_whole() {
  if (!whole_) return;
  whole_->release();
  host::release(std::exchange(whole_, nullptr));
}

Slot& Accumulator::new_slot(Key key) {
  if (!table_) table_ = create<SlotTable>();
  has_new_slots_ = true;
  return table_->insert(key);
}

void Accumulator::move_loose_to_slots() {
  if (!table_) return;
  loose_.sift(has_new_slots_,
              [table = *table_, op = op_, base = loose_.base()](auto block, auto* out) {
                return move_to_slots(op, base, block, table, out);
              });
  has_new_slots_ = false;
}

void Accumulator::give_slots_to_crowds() {
  if (loose_.size() < (loose_.has_one_key() ? kLoneCrowd : kCrowd)) return;
  loose_.visit([&](auto& items) {
    const size_t starts = items.size() - (kCrowd - 1);
    const auto starts_crowd = [&](size_t i) {
      return key_of(items[i] ^ items[i + kCrowd - 1]) == 0;
    };

    // The first slot makes every later member pay for a lookup, which a few crowds do not repay.
    size_t crowding = 0;
    in_batches(starts, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) crowding += starts_crowd(i);
    });
    if (crowding <= (table_ ? 0 : items.size() / 16)) return;

    Key crowded = kEndKey;
    in_batches(starts, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        const Key key = key_of(loose_.base() + items[i]);
        if (key != crowded && starts_crowd(i)) new_slot(crowded = key);
      }
    });
    move_loose_to_slots();
  });
}

void Accumulator::make_room() {
  if (loose_.size() < kMinToSettle) return;
  move_loose_to_slots();
  const size_t before = loose_.size();
  if (before <= loose_.capacity() / 2) return;

  // Where settling last freed little, it is likely to again, and waits twice as long.
  if (before >= (settling_pays_ ? 2 : 4) * loose_.settled()) {
    loose_.settle(op_);
    Blob::require_fit(loose_.size() * sizeof(Low));
    give_slots_to_crowds();
    settling_pays_ = loose_.size() < before - before / 8;
  }
  loose_.visit([](auto& members) {
    if (members.size() > members.capacity() / 2) members.reserve(2 * members.capacity());
  });
}

void Accumulator::settle() {
  if (!is_spread()) return;
  spread_whole();
  move_loose_to_slots();
  loose_.settle(op_);
}

uint64_t Accumulator::cardinality() {
  if (decided_) return 0;
  if (whole_) return rb::cardinality(whole());
  uint64_t count = loose_.size();
  if (!table_) return count;
  for (size_t i = 0; Slot & slot : table_->slots()) {
    if (++i % 1024 == 0) host::check_interrupts();
    count += slot.cardinality(op_);
  }
  return count;
}

Blob Accumulator::result() {
  if (whole_) {
    // A growing window wants a result for each row, which costs as much as a merge.
    merges_left_ = 1;
    return op_ == Op::And ? copy_of(whole()) : optimize(whole());
  }
  Buffer<Key> keys;
  size_t slot_bytes = 0;
  for (Slot& slot : table_ ? table_->slots() : std::span<Slot>{}) {
    if (keys.size() % 1024 == 0) host::check_interrupts();
    keys.push(slot.key());
    slot_bytes += slot.settle(op_).size() + singleton_size(width());
  }
  sort(keys.span());

  const ResultSize size{.expected = slot_bytes + 10 * loose_.size() + 32,
                        .most = slot_bytes + loose_.most_bytes()};
  const Blob set = build_within_limit(width(), size, [&](auto& out) {
    alignas(64) static ContainerBuffer room;
    size_t written = 0;
    for (const Key key : keys) {
      written = loose_.write(out, written, key);
      out.append(key, smallest(slot_for(key)->settle(op_), room));
    }
    loose_.write(out, written, kEndKey);
  });
  keys.release();
  return set;
}

void Accumulator::release() {
  loose_.release();
  if (table_) {
    table_->release();
    host::release(table_);
  }
  release_whole();
  *this = Accumulator(op_, width());
}

}  // namespace rb
