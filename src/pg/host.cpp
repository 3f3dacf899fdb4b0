// The server's side of core/host.h. Memory comes from the current context.
#include "core/host.h"

#include <sys/mman.h>
#include <unistd.h>

#include "core/bytes.h"
#include "pg/server.h"

extern "C" {
#include <lib/stringinfo.h>
}

namespace rb::host {

namespace {

int sqlstate(Fault fault) {
  switch (fault) {
    case Fault::DamagedValue: return ERRCODE_DATA_CORRUPTED;
    case Fault::InvalidBytes: return ERRCODE_INVALID_BINARY_REPRESENTATION;
    case Fault::InvalidText: return ERRCODE_INVALID_TEXT_REPRESENTATION;
    case Fault::InvalidParameter: return ERRCODE_INVALID_PARAMETER_VALUE;
    case Fault::OutOfRange: return ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE;
    case Fault::TooLarge: return ERRCODE_PROGRAM_LIMIT_EXCEEDED;
  }
  return ERRCODE_INTERNAL_ERROR;
}

// malloc maps a block of this size anew each time, and to fault it in by small pages takes four
// times as long as to fill it. mremap() fails on a mapping that advice has split, so this covers it
// up to its end, which is a size word past the block's.
void* in_huge_pages(void* block, size_t size) {
  if (size >= size_t{32} << 20) [[unlikely]] {
    const size_t into_page = reinterpret_cast<uintptr_t>(block) % getpagesize();
    madvise(static_cast<char*>(block) - into_page, into_page + size + sizeof(size_t),
            MADV_HUGEPAGE);
  }
  return block;
}

void* allocate_in(MemoryContext context, size_t size) {
  return in_huge_pages(MemoryContextAllocHuge(context, size), size);
}

}  // namespace

void* allocate(size_t size) { return allocate_in(CurrentMemoryContext, size); }

// A large block mostly lies above the program break, in a mapping of its own that malloc can move.
// One from its heap it would copy, which cannot be cancelled.
void* reallocate(void* block, size_t used, size_t size) {
  constexpr size_t kMaxToCopyAtOnce = size_t{16} << 20;
  if (size <= kMaxToCopyAtOnce || block > sbrk(0)) {
    return in_huge_pages(repalloc_huge(block, size), size);
  }
  auto* moved = static_cast<uint8_t*>(allocate_in(GetMemoryChunkContext(block), size));
  move_bytes(moved, static_cast<uint8_t*>(block), used);
  pfree(block);
  return moved;
}

void release(void* block) { pfree(block); }

void check_interrupts() { CHECK_FOR_INTERRUPTS(); }

const char* format(const char* pattern, ...) {
  StringInfoData text;
  initStringInfo(&text);
  for (int missing = 1; missing > 0;) {
    enlargeStringInfo(&text, missing);
    va_list arguments;
    va_start(arguments, pattern);
    missing = appendStringInfoVA(&text, pattern, arguments);
    va_end(arguments);
  }
  return text.data;
}

void fail(const Failure& failure) {
  ereport(ERROR, errcode(sqlstate(failure.fault)), errmsg("%s", failure.message),
          failure.detail ? errdetail("%s", failure.detail) : 0,
          failure.hint ? errhint("%s", failure.hint) : 0);
}

}  // namespace rb::host
