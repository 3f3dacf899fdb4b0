// Hash aggregation hands out its groups in no order of address, so each would wait for memory
// several times in a row. This fetches some groups ahead, a level of pointers at a time.
#pragma once

#include "pg/state.h"

extern "C" {
#include <executor/nodeAgg.h>
}

namespace rb::pg {

// `Content` has prefetch_result() and prefetch_rest_of_result().
template <class Content>
class NextGroups {
 public:
  // While the transition is being called, whose states must all be a State<Content> or NULL.
  explicit NextGroups(const AggState& node)
      : node_(node), transition_(node.curpertrans - node.pertrans) {}

  // Before each result. The iterator is stale while a spilled batch is read, but none is made then.
  void step() {
    if (node_.table_filled && results_++ % kBatch == 0) prefetch_batch();
  }

 private:
  static constexpr size_t kBatch = 32;

  [[gnu::noinline]] void prefetch_batch() const {
    const AggStatePerHashData& hash = node_.perhash[node_.current_set];
    const AggStatePerGroupData* groups[kBatch];
    size_t count = 0;
    for (TupleHashIterator place = hash.hashiter; count < kBatch; ++count) {
      TupleHashEntry entry = ScanTupleHashTable(hash.hashtable, &place);
      if (!entry) break;
      groups[count] = static_cast<AggStatePerGroup>(data_of(hash.hashtable, entry)) + transition_;
      prefetch(entry->firstTuple);
      prefetch(groups[count]);
    }
    const auto for_each_state = [&](auto visit) {
      for (const AggStatePerGroupData* group : std::span(groups, count)) {
        if (!group->transValueIsNull) visit(*State<Content>::from_own(group->transValue));
      }
    };
    for_each_state([](State<Content>& state) { state.prefetch(); });
    for_each_state([](State<Content>& state) { state.content().prefetch_result(); });
    for_each_state([](State<Content>& state) { state.content().prefetch_rest_of_result(); });
  }

  const AggState& node_;
  ptrdiff_t transition_;
  size_t results_ = 0;
};

}  // namespace rb::pg
