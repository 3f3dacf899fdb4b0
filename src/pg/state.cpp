#include "pg/state.h"

namespace rb::pg {

MemoryContext state_context(const Call& call) {
  MemoryContext parent = nullptr;
  if (AggCheckCallContext(call.fcinfo, &parent) == 0) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("aggregate support function called outside an aggregate"));
  }
  static constexpr char kName[] = "roaringbitmap states";
  for (MemoryContext child = parent->firstchild; child; child = child->nextchild) {
    if (child->name == static_cast<const char*>(kName)) return child;
  }
  // Small blocks, so that hash aggregation notices soon when it passes work_mem.
  constexpr Size kMaxBlockSize = Size{256} * 1024;
  return AllocSetContextCreateInternal(parent, kName, ALLOCSET_DEFAULT_MINSIZE,
                                       ALLOCSET_DEFAULT_INITSIZE, kMaxBlockSize);
}

}  // namespace rb::pg
