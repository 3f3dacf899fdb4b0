#include "unit/oracle.h"

#include <roaring/roaring.h>
#include <roaring/roaring64.h>

#include <memory>

namespace rb::test {

namespace {

using namespace roaring::api;

template <class T, auto deserialize, auto validate, auto count, auto list, auto measure,
          auto serialize, auto destroy>
std::optional<Reading> read(Bytes bytes, uint64_t most) {
  auto* bitmap = deserialize(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  const std::unique_ptr<std::remove_pointer_t<decltype(bitmap)>, decltype(destroy)> owner(bitmap,
                                                                                          destroy);
  const char* reason = nullptr;
  if (!bitmap || !validate(bitmap, &reason)) return {};

  std::vector<T> members(count(bitmap) <= most ? count(bitmap) : 0);
  if (!members.empty()) list(bitmap, members.data());
  ByteString rewritten(measure(bitmap));
  serialize(bitmap, reinterpret_cast<char*>(rewritten.data()));
  return Reading{{members.begin(), members.end()}, rewritten};
}

}  // namespace

std::optional<Reading> read_with_croaring(Bytes bytes, Width width, uint64_t most) {
  if (width == Width::Bits32) {
    return read<uint32_t, roaring_bitmap_portable_deserialize_safe,
                roaring_bitmap_internal_validate, roaring_bitmap_get_cardinality,
                roaring_bitmap_to_uint32_array, roaring_bitmap_portable_size_in_bytes,
                roaring_bitmap_portable_serialize, roaring_bitmap_free>(bytes, most);
  }
  return read<uint64_t, roaring64_bitmap_portable_deserialize_safe,
              roaring64_bitmap_internal_validate, roaring64_bitmap_get_cardinality,
              roaring64_bitmap_to_uint64_array, roaring64_bitmap_portable_size_in_bytes,
              roaring64_bitmap_portable_serialize, roaring64_bitmap_free>(bytes, most);
}

}  // namespace rb::test
