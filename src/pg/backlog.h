// Hash aggregation over many groups finds each state, and then its members, outside the
// processor's cache. A backlog gathers some rows, so that the fetches for all of them overlap.
#pragma once

#include "pg/next_groups.h"

namespace rb::pg {

// `Content` has add(), add_if_room(), prefetch() and what NextGroups needs. It must call catch_up()
// before it is read.
template <class Content>
class Backlog {
 public:
  // The calling transition's backlog, or null.
  static Backlog* of(const Call& call) {
    return static_cast<Backlog*>(call.fcinfo->flinfo->fn_extra);
  }

  // Gives the transition one if it is sure that each state will be one that it returned. That takes
  // an aggregate with no initial state, called by the executor itself.
  static Backlog* begin(const Call& call) {
    if (Backlog* backlog = of(call)) return backlog;
    FmgrInfo* site = call.fcinfo->flinfo;
    const auto* node = reinterpret_cast<AggState*>(call.fcinfo->context);
    if (!node || !IsA(node, AggState) || node->aggstrategy != AGG_HASHED || !node->curpertrans ||
        &node->curpertrans->transfn != site || !node->curpertrans->initValueIsNull) {
      return nullptr;
    }
    MemoryContext context = state_context(call);
    return create<Backlog>(context, context, *node, site);
  }

  // It goes when the states do.
  Backlog(MemoryContext context, const AggState& node, FmgrInfo* site)
      : on_reset_{[](void* extra) { *static_cast<void**>(extra) = nullptr; }, &site->fn_extra},
        next_groups_(node) {
    MemoryContextRegisterResetCallback(context, &on_reset_);
    site->fn_extra = this;
  }

  void add(State<Content>* state, Member member) {
    entries_[count_++] = {state, member};
    if (count_ == std::size(entries_)) [[unlikely]] {
      drain();
    }
  }

  void catch_up() {
    if (count_ > 0) drain();
    next_groups_.step();
  }

 private:
  [[gnu::noinline]] void drain() {
    const std::span entries(entries_, std::exchange(count_, 0));
    for (const Entry& entry : entries) entry.state->prefetch();
    for (const Entry& entry : entries) entry.state->content().prefetch();
    for (const Entry& entry : entries) {
      const auto add_if_room = [=](Content& content) { return content.add_if_room(entry.member); };
      if (!entry.state->change_in_place(add_if_room)) [[unlikely]] {
        entry.state->change([=](Content& content) { content.add(entry.member); });
      }
    }
  }

  struct Entry {
    State<Content>* state;
    Member member;
  };

  MemoryContextCallback on_reset_;
  NextGroups<Content> next_groups_;
  size_t count_ = 0;
  Entry entries_[64];
};

}  // namespace rb::pg
