#include "pg/cache.h"

#include "pg/operand.h"

extern "C" {
#include <access/detoast.h>
#include <utils/inval.h>
#include <utils/resowner.h>
}

namespace rb::pg::cache {

namespace {

// Values are kept up to work_mem, but this many whatever their size.
constexpr int kAlwaysKept = 4;

constexpr size_t kSets = 128;
constexpr size_t kWays = 4;

// Time is counted in uses of any value.
struct Entry {
  Oid table;
  Oid value_id;
  Width width;
  uint64 first_use;
  uint64 last_use;
  uint64 uses;
  uint64 cost;
  const Bitmap* bitmap;  // in a memory context of its own; null until it is kept
};

Entry entries[kSets][kWays];
uint64 now = 0;
uint64 last_emptied = 0;
MemoryContext all_memory = nullptr;  // null while nothing is kept

bool is_current(const Entry& entry) { return entry.last_use > last_emptied; }
bool is_kept(const Entry& entry) { return is_current(entry) && entry.bitmap; }

bool is_overdue(const Entry& entry) {
  const uint64 usual_gap = (entry.last_use - entry.first_use) / (entry.uses - 1);
  return now - entry.last_use > 8 * usual_gap;
}

// The current call may be reading it, so its memory goes when the call's does.
void evict(Entry& entry) {
  MemoryContextSetParent(GetMemoryChunkContext(const_cast<Bitmap*>(entry.bitmap)),
                         CurrentMemoryContext);
  entry = {};
}

Entry& entry_for(varlena* value, Width width) {
  varatt_external pointer;
  VARATT_EXTERNAL_GET_POINTER(pointer, value);
  auto& set = entries[pointer.va_valueid * 2654435761U / (UINT32_MAX / kSets + 1)];
  for (Entry& entry : set) {
    if (entry.value_id == pointer.va_valueid && entry.table == pointer.va_toastrelid &&
        entry.width == width && is_current(entry)) {
      return entry;
    }
  }
  Entry& spare = *std::min_element(set, set + kWays, [](const Entry& a, const Entry& b) {
    return std::pair(is_kept(a), a.last_use) < std::pair(is_kept(b), b.last_use);
  });
  if (is_kept(spare)) evict(spare);
  return spare = {pointer.va_toastrelid, pointer.va_valueid, width, now, now, 0, 0, nullptr};
}

bool make_room(size_t size) {
  int count = 0;
  for (auto& set : entries) {
    for (Entry& entry : set) {
      if (!is_kept(entry)) continue;
      if (is_overdue(entry)) {
        evict(entry);
      } else {
        ++count;
        size += entry.bitmap->source.size();
      }
    }
  }
  return count < kAlwaysKept || size <= static_cast<size_t>(work_mem) * 1024;
}

const Bitmap* load(varlena* value, Width width) {
  // It joins the cache's memory only when whole, so that an error strands nothing.
  MemoryContext memory =
      AllocSetContextCreate(CurrentMemoryContext, "roaringbitmap cache", ALLOCSET_SMALL_SIZES);
  auto* bitmap = in_context(memory, [=] {
    auto* loaded = create<Bitmap>(memory, read_whole(value), width);
    prepare(*loaded);
    return loaded;
  });
  if (!all_memory) {
    all_memory =
        AllocSetContextCreate(TopMemoryContext, "roaringbitmap caches", ALLOCSET_SMALL_SIZES);
  }
  MemoryContextSetParent(memory, all_memory);
  return bitmap;
}

// Once a statement gives up its snapshot, VACUUM may free the ids of the values that it saw.
void on_release(ResourceReleasePhase /*phase*/, bool /*committing*/, bool ends_transaction,
                void* /*argument*/) {
  if (ActiveSnapshotSet() && !ends_transaction) return;
  last_emptied = now;
  if (all_memory) MemoryContextDelete(std::exchange(all_memory, nullptr));
}

// TRUNCATE frees them at once. A call may be reading such a value, so it only loses its name.
void on_table_change(Datum /*argument*/, Oid table) {
  if (!all_memory) return;
  for (auto& set : entries) {
    for (Entry& entry : set) {
      if (entry.table == table || table == InvalidOid) entry.value_id = InvalidOid;
    }
  }
}

}  // namespace

void install() {
  RegisterResourceReleaseCallback(on_release, nullptr);
  CacheRegisterRelcacheCallback(on_table_change, 0);
}

const Bitmap* use(varlena* value, Width width) {
  ++now;
  Entry& entry = entry_for(value, width);
  entry.last_use = now;
  ++entry.uses;
  if (entry.bitmap || entry.uses < 3) return entry.bitmap;

  // Fresh memory is dear, so a value is kept only once reading it has cost as much as that will.
  const size_t size = toast_raw_datum_size(PointerGetDatum(value));
  if (entry.cost < size + size / 2) return nullptr;
  entry.cost = 0;
  if (make_room(size)) entry.bitmap = load(value, width);
  return entry.bitmap;
}

void charge(varlena* value, Width width, size_t cost) { entry_for(value, width).cost += cost; }

}  // namespace rb::pg::cache
