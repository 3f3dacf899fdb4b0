// Loading the library, and its settings.
#include "core/kernels.h"
#include "pg/cache.h"
#include "pg/compat.h"
#include "pg/settings.h"

namespace rb::pg {

namespace {

enum OutputFormat { kBytea, kArray };

constexpr config_enum_entry kOutputFormats[] = {
    {"bytea", kBytea, false},
    {"array", kArray, false},
    {},
};

constexpr config_enum_entry kSimdLevels[] = {
    {"avx512", static_cast<int>(Simd::Avx512), false},
    {"avx2", static_cast<int>(Simd::Avx2), false},
    {"none", static_cast<int>(Simd::None), false},
    {},
};

int output_format = kBytea;
int max_simd = static_cast<int>(Simd::Avx512);

void define_settings() {
  DefineCustomEnumVariable("roaringbitmap.output_format",
                           "Prints bitmaps as their bytes in hex, or as lists of members.", nullptr,
                           &output_format, output_format, kOutputFormats, PGC_USERSET, 0, nullptr,
                           nullptr, nullptr);
  DefineCustomEnumVariable(
      "roaringbitmap.max_simd", "Limits the vector instructions that the extension's kernels use.",
      "Results do not depend on it.", &max_simd, max_simd, kSimdLevels, PGC_USERSET, 0, nullptr,
      [](int level, void* /*extra*/) { choose_kernels(static_cast<Simd>(level)); }, nullptr);
  reserve_setting_prefix("roaringbitmap");
}

// glibc keeps freed memory up to twice the largest block that it has unmapped. With less than this,
// each statement would fault its bitmaps' pages in anew, which takes a quarter of a union's time.
void let_malloc_keep_some_memory() { pfree(palloc(size_t{8} << 20)); }

}  // namespace

bool prints_lists() { return output_format == kArray; }

}  // namespace rb::pg

extern "C" {
#pragma GCC visibility push(default)

PG_MODULE_MAGIC;

void _PG_init() {
  rb::pg::define_settings();
  rb::pg::cache::install();
  rb::pg::let_malloc_keep_some_memory();
}

#pragma GCC visibility pop
}
