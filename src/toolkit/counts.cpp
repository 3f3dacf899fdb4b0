#include "toolkit/counts.h"

#include <algorithm>
#include <bit>

#include "core/container_algebra.h"
#include "core/conversion.h"
#include "core/measure.h"
#include "core/sort.h"
#include "core/writer.h"

namespace rb {

namespace {

// A ripple costs about as much for one value as for dozens.
constexpr uint32_t kMaxValuesToBatch = 32;
constexpr size_t kBatchSize = 16384;

constexpr uint64_t kMostBytesForKey = kBitsetBytes + singleton_size(Width::Bits64);

// A result may not lie where an argument does, so a chain of operations takes these in turn.
alignas(64) ContainerBuffer rooms[2];

ContainerBuffer& room_beside(Container container) { return rooms[container.data == &rooms[0]]; }

}  // namespace

Counts::Counts(uint64_t ceiling, Width width)
    : last_digit_(std::bit_width(ceiling - 1)), width_(width) {}

Container Counts::stored(size_t digit, Key key) const {
  Slot* slot = digit < digits_.size() ? digits_[digit].find_next(key) : nullptr;
  return slot ? slot->settle(op_of(digit)) : Container{};
}

Slot& Counts::slot_for(size_t digit, Key key) {
  while (digits_.size() <= digit) digits_.push({});
  SlotTable& table = digits_[digit];
  Slot* slot = table.find_next(key);
  return slot ? *slot : table.insert(key);
}

// Adding carries the members that a digit had (And); removing borrows for those it lacked (AndNot).
void Counts::ripple(Op carry_op, Key key, Container change, size_t first_digit) {
  host::check_interrupts();
  bytes_added_ += change.size() + singleton_size(width_);
  for (size_t digit = first_digit; !change.empty(); ++digit) {
    Slot& slot = slot_for(digit, key);
    Container carry;
    if (digit < last_digit_) {
      ContainerBuffer& room = room_beside(change);
      const Container before = slot.settle(Op::Xor);
      carry = combine(carry_op, change, before, room);
      // The slot is about to change under any view of it.
      if (!carry.empty() && carry.data == before.data) {
        carry.data = std::memcpy(&room, carry.data, carry.size());
      }
    }
    slot.add(op_of(digit), change);
    change = carry;
  }
}

void Counts::add(const Bitmap& bitmap, size_t digit) {
  for (Cursor cursor(bitmap); !cursor.done(); cursor.next()) {
    ripple(Op::And, cursor.key(), cursor.container(), digit);
  }
}

void Counts::remove(const Bitmap& bitmap) {
  for (Cursor cursor(bitmap); !cursor.done(); cursor.next()) {
    ripple(Op::AndNot, cursor.key(), cursor.container(), 0);
  }
}

void Counts::add_soon(const Bitmap& bitmap) {
  for (Cursor cursor(bitmap); !cursor.done(); cursor.next()) {
    const Container container = cursor.container();
    if (container.kind != Kind::Array || container.cardinality > kMaxValuesToBatch) {
      ripple(Op::And, cursor.key(), container, 0);
      continue;
    }
    if (waiting_.size() + container.cardinality > kBatchSize) settle();
    Member* out = waiting_.extend(container.cardinality);
    for (const uint16_t value : container.values()) *out++ = member_of(cursor.key(), value);
  }
}

void Counts::settle() {
  sort(waiting_.span());
  for (const Member* first = waiting_.begin(); first != waiting_.end();) {
    const Member* end = first;
    while (end != waiting_.end() && key_of(*end) == key_of(*first)) ++end;
    add_repeats({first, end});
    first = end;
  }
  waiting_.resize(0);
}

// The members are in order and share a key. Each goes to the digits of its number of repeats.
void Counts::add_repeats(std::span<const Member> members) {
  static Low values[kBatchSize];
  static uint16_t repeats[kBatchSize];
  size_t count = 0;
  for (size_t i = 0; i < members.size(); ++i) {
    if (i == 0 || members[i] != members[i - 1]) repeats[count++] = 0;
    values[count - 1] = low_of(members[i]);
    ++repeats[count - 1];
  }
  for (size_t digit = 0; count > 0; ++digit) {
    static Low in_digit[kBatchSize];
    size_t taken = 0;
    size_t kept = 0;
    for (size_t i = 0; i < count; ++i) {
      in_digit[taken] = values[i];
      taken += digit == last_digit_ || repeats[i] % 2 != 0;
      values[kept] = values[i];
      repeats[kept] = repeats[i] / 2;
      kept += digit < last_digit_ && repeats[kept] != 0;
    }
    const Container change = smallest(Container::array({in_digit, taken}), rooms[0]);
    ripple(Op::And, key_of(members[0]), change, digit);
    count = kept;
  }
}

// Writes `compute(key)` for each key that one of the digits has.
template <class Compute>
Blob Counts::build(size_t first_digit, size_t end_digit, Compute compute) const {
  Buffer<Key> keys;
  for (size_t digit = first_digit; digit < std::min(end_digit, digits_.size()); ++digit) {
    const std::span<Slot> slots = digits_[digit].slots();
    in_batches(slots.size(), [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) keys.push(slots[i].key());
    });
  }
  sort(keys.span());

  const uint64_t most = std::min(most_bytes_from(bytes_added_), keys.size() * kMostBytesForKey);
  const Blob set = build_within_limit(width_, {.expected = 0, .most = most}, [&](auto& out) {
    for (Key previous = kEndKey; const Key key : keys) {
      host::check_interrupts();
      if (key != previous) out.append(key, compute(key));
      previous = key;
    }
  });
  keys.release();
  return set;
}

Blob Counts::digit(size_t digit) const {
  return build(digit, digit + 1, [&](Key key) { return smallest(stored(digit, key), rooms[0]); });
}

// Compares from the lowest digit up: where `count` has a 1, a member needs one too, and where it
// has a 0, a member's 1 outweighs all that came before.
Blob Counts::at_least(uint64_t count) const {
  const size_t highest = std::bit_width(count) - 1;
  const size_t end = std::max(highest + 1, digits_.size());
  return build(highest, end, [&](Key key) {
    size_t digit = std::countr_zero(count);
    Container enough = smallest(stored(digit, key), rooms[0]);
    while (++digit < end) {
      const Op op = (count >> digit & 1) != 0 ? Op::And : Op::Or;
      enough = combine(op, enough, stored(digit, key), room_beside(enough));
    }
    return enough;
  });
}

}  // namespace rb
