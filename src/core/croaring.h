// Every use of CRoaring. Its container-level functions work on views of stored bytes, but they
// are not a stable API. None of those called here allocates, so its memory hooks, which other
// extensions may share, are left alone.
#pragma once

#include "core/container.h"
#include "core/operation.h"

namespace rb::croaring {

// The contracts of the next four are those of their namesakes in Kernels.
uint32_t filter_by_array(Op op, Values values, Values other, Low* out);
uint32_t filter_by_runs(Op op, Values values, Runs runs, Low* out);
uint32_t merge_arrays(Op op, Values left, Values right, Low* out);
uint32_t count_common_runs(Runs left, Runs right);

// `out` must have room for the runs of both sides.
Runs combine_runs(Op op, Runs left, Runs right, ContainerBuffer& out);

void apply_runs(Op op, Runs runs, uint64_t* words);

}  // namespace rb::croaring
