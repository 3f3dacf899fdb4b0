#include "pg/state.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace rb::pg {

MemoryContext require_aggregate(const Call& call) {
  MemoryContext context = nullptr;
  if (AggCheckCallContext(call.fcinfo, &context) == 0) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("aggregate support function called outside an aggregate"));
  }
  return context;
}

MemoryContext state_context(const Call& call) {
  MemoryContext parent = require_aggregate(call);
  static constexpr char kName[] = "roaringbitmap states";
  for (MemoryContext child = parent->firstchild; child; child = child->nextchild) {
    if (child->name == static_cast<const char*>(kName)) return child;
  }
  // Blocks that are small beside work_mem, so that hash aggregation notices soon when it passes it.
  const Size max_block_size = std::clamp<Size>(std::bit_floor(Size{1024} * work_mem / 16),
                                               Size{256} * 1024, ALLOCSET_DEFAULT_MAXSIZE);
  return AllocSetContextCreateInternal(parent, kName, ALLOCSET_DEFAULT_MINSIZE,
                                       ALLOCSET_DEFAULT_INITSIZE, max_block_size);
}

MemoryContext expanded_state_context(const Call& call) {
  MemoryContext context = state_context(call);
  const auto* window = reinterpret_cast<WindowAggState*>(call.fcinfo->context);
  if (IsA(window, WindowAggState) && window->curaggcontext != window->aggcontext) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("transition function cannot be used in moving-aggregate mode"),
            errhint("Define the aggregate without MSFUNC."));
  }
  return context;
}

}  // namespace rb::pg
