// The walk over two sequences that every binary operation shares.
#pragma once

#include "core/container_algebra.h"
#include "core/writer.h"

namespace rb {

// `sink.alone(side, end)` takes the containers of one side that are below `end`, and
// `sink.both(key, left, right)` a pair. Those that the operation drops are never read.
template <class Right, class Sink>
void merge(Op op, Cursor& left, Right& right, Sink&& sink) {
  while (true) {
    if (left.key() < right.key()) {
      keeps_left(op) ? sink.alone(left, right.key()) : left.seek(right.key());
    } else if (right.key() < left.key()) {
      keeps_right(op) ? sink.alone(right, left.key()) : right.seek(left.key());
    } else if (left.done()) {
      return;
    } else {
      sink.both(left.key(), left.container(), right.container());
      left.next();
      right.next();
    }
  }
}

alignas(64) inline ContainerBuffer merge_room;

// The sink that builds the result, in a Writer or a Measure.
template <class Out>
struct Builder {
  Builder(Op operation, Out& out) : op(operation), writer(out) {}

  Op op;
  Out& writer;

  void alone(Cursor& side, Key end) { writer.append_until(side, end); }

  template <class Side>
  void alone(Side& side, Key end) {
    for (; side.key() < end; side.next()) writer.append(side.key(), side.container());
  }

  void both(Key key, Container left, Container right) {
    writer.append(key, combine(op, left, right, merge_room));
  }
};

}  // namespace rb
