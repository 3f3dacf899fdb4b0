#include "toolkit/shards.h"

#include "core/container_algebra.h"
#include "core/conversion.h"

namespace rb {

std::optional<Shards::Shard> Shards::next() {
  if (cursor_.done()) return {};
  const uint64_t number = first_left() / length_;
  const Member start = number * length_;
  const Member last = start + std::min(length_ - 1, max_member(width_) - start);

  Writer writer(width_);
  if (cursor_.key() < key_of(last)) {
    take_up_to(UINT16_MAX, writer);
    writer.append_until(cursor_, key_of(last));
  }
  if (cursor_.key() == key_of(last) && first_left() <= last) take_up_to(low_of(last), writer);
  return Shard{number, writer.finish()};
}

Member Shards::first_left() {
  if (open_.empty()) open_ = cursor_.container();
  return member_of(cursor_.key(), value_at(open_, taken_));
}

// There is at least one value to take.
void Shards::take_up_to(uint16_t last, Writer& writer) {
  alignas(64) static ContainerBuffer room, bounds_room;
  const uint32_t end = last == UINT16_MAX ? open_.cardinality : rank(open_, last);
  const uint32_t count = end - taken_;
  Container part = open_;
  Run run{};  // which `part` may come to show
  if (count < open_.cardinality) {
    if (open_.kind == Kind::Array) {
      part = smallest(Container::array(open_.values().subspan(taken_, count)), room);
    } else {
      run = Run::between(value_at(open_, taken_), last);
      const Container bounds = Container::of_runs({&run, 1}, run.extra + 1U);
      part = combine(Op::And, open_, smallest(bounds, bounds_room), room);
    }
  }
  writer.append(cursor_.key(), part);

  taken_ = end;
  if (taken_ < open_.cardinality) return;
  open_ = {};
  taken_ = 0;
  cursor_.next();
}

}  // namespace rb
