// What Java's Roaring64Bitmap.serialize() writes, and so what Paimon's rbm64 holds.
//
// A radix tree over the six bytes of each key, whose leaves point into a table of containers:
//
//   u8 tag            0 for the empty set, after which nothing follows
//   u64 leaf count
//   nodes             in pre-order: u8 type, u16 child count, u8 prefix length, prefix, body
//   u32 1, u8 0xfe    there is one table, and it is not trimmed
//   u32 slot count
//   slots             u8 0 if vacant; else u8 1, u8 kind, u32 cardinality, payload
//   u64 count of occupied slots, u32 last table, u32 last slot
#pragma once

#include "formats/integer_type.h"
#include "formats/reader.h"

namespace rb::formats {

std::optional<TypedBitmap> read_java_tree(Reader& in, IntegerType type);
Blob write_java_tree(const Bitmap& bitmap, IntegerType);

// Of what that writes, from the directories alone.
uint64_t java_tree_size(const Bitmap& bitmap);

}  // namespace rb::formats
