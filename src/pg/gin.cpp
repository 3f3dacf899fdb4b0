// The GIN operator class. Its keys are the members, as the integers that SQL sees.
#include "pg/gin.h"

#include "core/listing.h"
#include "core/lookup.h"
#include "pg/call.h"
#include "pg/with_bitmap.h"
#include "statistics/spaced_sample.h"

extern "C" {
#include <access/gin.h>
}

namespace rb::pg {

namespace {

// GIN holds all the keys of a row in memory, at over 100 bytes each, whatever its settings say.
constexpr uint64 kMaxIndexedMembers = 10'000'000;

// A scan's time grows with the square of the number of keys. Past this, reading all is faster.
constexpr uint64 kMaxAlternativeKeys = 4096;

// Of members that must all be present, so many leave few rows to recheck.
constexpr uint32 kMaxRequiredKeys = 32;

struct Keys {
  Datum* datums = nullptr;
  int32 count = 0;
  int32 search_mode = GIN_SEARCH_MODE_DEFAULT;
};

Keys all_members(const Bitmap& bitmap, uint64 count) {
  Keys keys{palloc_array(Datum, count)};
  for (Listing listing(bitmap); listing.advance();) {
    for (const uint16_t value : listing.values()) {
      keys.datums[keys.count++] = member_datum(listing.base() + value, bitmap.width);
    }
  }
  return keys;
}

Keys some_members(const Bitmap& bitmap, uint64 count) {
  const Sample sample{0, count, static_cast<uint32>(std::min<uint64>(count, kMaxRequiredKeys))};
  Keys keys{palloc_array(Datum, sample.count)};
  visit_sample(bitmap, sample, [&](Member member) {
    keys.datums[keys.count++] = member_datum(member, bitmap.width);
  });
  return keys;
}

Keys keys_of_value(const Bitmap& bitmap) {
  const uint64 count = cardinality(bitmap);
  if (count > kMaxIndexedMembers) {
    ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
            errmsg("bitmap has too many members for a GIN index"),
            errdetail("It has " UINT64_FORMAT " members, and the maximum is " UINT64_FORMAT ".",
                      count, kMaxIndexedMembers),
            errhint("Leave such values out with a partial index on %s_cardinality, or drop the "
                    "index: large bitmaps are quick to search without one.",
                    prefix(bitmap.width)));
  }
  return all_members(bitmap, count);
}

Keys keys_of_query(const Bitmap& bitmap, GinStrategy strategy) {
  const uint64 count = cardinality(bitmap);
  if (strategy == GinStrategy::Superset || strategy == GinStrategy::Equal) {
    if (count > 0) return some_members(bitmap, count);
    return {.search_mode = strategy == GinStrategy::Equal ? GIN_SEARCH_MODE_INCLUDE_EMPTY
                                                          : GIN_SEARCH_MODE_ALL};
  }
  if (count > kMaxAlternativeKeys) return {.search_mode = GIN_SEARCH_MODE_ALL};
  Keys keys = all_members(bitmap, count);
  if (strategy == GinStrategy::Subset) keys.search_mode = GIN_SEARCH_MODE_INCLUDE_EMPTY;
  return keys;
}

// One key that is `decisive` settles it: GIN_TRUE for any of the keys, GIN_FALSE for all of them.
GinTernaryValue decide(std::span<const GinTernaryValue> found, GinTernaryValue decisive) {
  GinTernaryValue answer = decisive == GIN_TRUE ? GIN_FALSE : GIN_TRUE;
  for (const GinTernaryValue value : found) {
    if (value == decisive) return decisive;
    if (value == GIN_MAYBE) answer = GIN_MAYBE;
  }
  return answer;
}

GinTernaryValue matches(std::span<const GinTernaryValue> found, GinStrategy strategy) {
  if (strategy == GinStrategy::Subset) return GIN_MAYBE;
  if (strategy == GinStrategy::Intersects) {
    return found.empty() ? GIN_MAYBE : decide(found, GIN_TRUE);  // empty: there were too many
  }
  const GinTernaryValue all = decide(found, GIN_FALSE);
  const bool conclusive = strategy != GinStrategy::Equal && found.size() < kMaxRequiredKeys;
  return all == GIN_TRUE && !conclusive ? GIN_MAYBE : all;
}

GinStrategy strategy_at(const Call& call, int number) {
  return static_cast<GinStrategy>(DatumGetUInt16(call.datum(number)));
}

}  // namespace

SQL_FUNCTION(rb_gin_extract_value, rb64_gin_extract_value) {
  const Keys keys = with_bitmap(call.datum(0), call.width, keys_of_value);
  *call.pointer<int32>(1) = keys.count;
  return PointerGetDatum(keys.datums);
}

SQL_FUNCTION(rb_gin_extract_query, rb64_gin_extract_query) {
  const GinStrategy strategy = strategy_at(call, 2);
  const Keys keys = strategy == GinStrategy::HasMember
                        ? Keys{create<Datum>(CurrentMemoryContext, call.datum(0)), 1}
                        : with_bitmap(call.datum(0), call.width, [=](const Bitmap& bitmap) {
                            return keys_of_query(bitmap, strategy);
                          });
  *call.pointer<int32>(1) = keys.count;
  *call.pointer<int32>(6) = keys.search_mode;
  return PointerGetDatum(keys.datums);
}

SQL_FUNCTION(rb_gin_triconsistent, rb64_gin_triconsistent) {
  const std::span found{call.pointer<GinTernaryValue>(0), size_t{DatumGetUInt32(call.datum(3))}};
  return GinTernaryValueGetDatum(matches(found, strategy_at(call, 1)));
}

}  // namespace rb::pg
