// Aggregate states as values of a real SQL type. Citus splits an aggregate across its workers only
// if the state is one; an `internal` state makes it gather every row.
//
// While rows are added, a state is an expanded object. The executor flattens it when it has to
// cross to another process.
#pragma once

#include "pg/call.h"

extern "C" {
#include <utils/expandeddatum.h>
}

namespace rb::pg {

// Refuses any other caller, which could pass NULL for an `internal`. Gives the aggregate's memory.
MemoryContext require_aggregate(const Call& call);

// The memory context for the states of the aggregate that is calling.
//
// An expanded object usually has a context to itself. Hash aggregation adds up all contexts at each
// new group, though, which would be quadratic. Sharing is safe, for the executor deletes a state's
// context only when a transition returns another state, and ours never do.
MemoryContext state_context(const Call& call);

// The same for a new State. It refuses the moving mode, where the state would also go to a user's
// inverse function: PL/pgSQL takes over the context of an expanded argument, and deletes it.
MemoryContext expanded_state_context(const Call& call);

// The result of a transition that skips its row.
inline Datum unchanged_state(const Call& call) {
  return call.is_null(0) ? call.null() : call.datum(0);
}

// `Content` is what is accumulated. `Blob flatten()` gives its flat form, in the current context.
template <class Content>
class State {
 public:
  template <class... Arguments>
  explicit State(MemoryContext context, Arguments... arguments) : content_(arguments...) {
    EOH_init_header(&header_, &kMethods, context);
  }

  // The state behind `datum`, or null if it is flat.
  static State* from(Datum datum) {
    const char* pointer = DatumGetPointer(datum);
    if (!VARATT_IS_EXTERNAL_EXPANDED(pointer)) return nullptr;
    auto* header = load<ExpandedObjectHeader*>(VARDATA_EXTERNAL(pointer));
    return header->eoh_methods == &kMethods ? reinterpret_cast<State*>(header) : nullptr;
  }

  // The same, if the caller may change it.
  static State* writable_from(Datum datum) {
    return VARATT_IS_EXTERNAL_EXPANDED_RW(DatumGetPointer(datum)) ? from(datum) : nullptr;
  }

  // The same without reading memory, for what datum() is known to have given.
  static State* from_own(Datum datum) {
    return reinterpret_cast<State*>(DatumGetPointer(datum) -
                                    offsetof(ExpandedObjectHeader, eoh_rw_ptr));
  }

  void prefetch() const {
    for (size_t at = 0; at < sizeof(State); at += 64) {
      rb::prefetch(reinterpret_cast<const char*>(this) + at);
    }
    rb::prefetch(reinterpret_cast<const char*>(this + 1) - 1);
  }

  Datum datum() { return EOHPGetRWDatum(&header_); }
  Content& content() { return content_; }

  // Runs `work(content)` with the state's memory current.
  template <class Work>
  void change(Work work) {
    if (flat_) [[unlikely]] {
      drop_flat();
    }
    in_context(header_.eoh_context, [&] { work(content_); });
  }

  // Spares `work` that allocates nothing the switch of contexts. False if it was not done.
  template <class Work>
  bool change_in_place(Work work) {
    return !flat_ && work(content_);
  }

 private:
  // The executor asks for the size, perhaps twice, before it asks for the bytes.
  static Size flat_size(ExpandedObjectHeader* header) {
    auto& state = *reinterpret_cast<State*>(header);
    if (!state.flat_) {
      state.flat_ = DatumGetPointer(
          in_context(header->eoh_context, [&] { return to_datum(state.content_.flatten()); }));
    }
    return VARSIZE(state.flat_);
  }

  static void flatten_into(ExpandedObjectHeader* header, void* out, Size size) {
    auto& state = *reinterpret_cast<State*>(header);
    flat_size(header);
    move_bytes(static_cast<uint8_t*>(out), reinterpret_cast<uint8_t*>(state.flat_), size);
    state.drop_flat();
  }

  void drop_flat() { pfree(std::exchange(flat_, nullptr)); }

  static constexpr ExpandedObjectMethods kMethods{flat_size, flatten_into};

  ExpandedObjectHeader header_;
  char* flat_ = nullptr;
  Content content_;
};

}  // namespace rb::pg
