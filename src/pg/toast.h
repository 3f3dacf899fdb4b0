// Parts of an uncompressed value in a TOAST table.
#pragma once

#include "pg/server.h"

namespace rb::pg {

// `value` is the on-disk pointer. Gives what detoast_attr_slice() would, in a fraction of the time.
void read_toast(varlena* value, size_t offset, std::span<uint8_t> into);

}  // namespace rb::pg
