#include "formats/foreign.h"

#include "core/ascii.h"
#include "formats/clickhouse.h"
#include "formats/doris.h"
#include "formats/framing.h"
#include "formats/java_map.h"
#include "formats/java_tree.h"
#include "formats/recognition.h"

namespace rb::formats {

namespace {

constexpr IntegerType kInt = sql_type(Width::Bits32);
constexpr IntegerType kLong = sql_type(Width::Bits64);

constexpr Format clickhouse(IntegerType element) {
  return {Family::ClickHouse, element.name,    {}, element, "a ClickHouse groupBitmap state",
          read_clickhouse,    write_clickhouse};
}

constexpr Format portable(const char* name, IntegerType type, const char* description) {
  return {Family::Named, name, type.width(), type, description, read_portable, write_portable};
}

constexpr Format java_tree(const char* name, std::optional<Width> only_at) {
  return {Family::Named,  name,           only_at, kLong, "Java's Roaring64Bitmap (Paimon's rbm64)",
          read_java_tree, write_java_tree};
}

constexpr Format doris(const char* name, IntegerType type) {
  return {Family::Named, name,       type.width(), type, "a Doris or StarRocks bitmap",
          read_doris,    write_doris};
}

// Of the rows that share a reader, a hint names the first that fits the bytes.
constexpr Format kFormats[] = {
    portable("portable", kInt, "a portable 32-bit bitmap"),
    portable("portable", kLong, "a portable 64-bit bitmap"),
    portable("paimon", kInt, "Paimon's rbm32"),
    java_tree("paimon", Width::Bits64),
    java_tree("java_roaring64bitmap", {}),
    {Family::Named, "java_roaring64navigablemap", std::nullopt, kLong,
     "Java's Roaring64NavigableMap", read_java_map, write_java_map},
    doris("doris", kUInt32),
    doris("doris", kUInt64),
    doris("starrocks", kUInt32),
    doris("starrocks", kUInt64),
    clickhouse(kUInt32),
    clickhouse(kUInt64),
    clickhouse({"UInt16", 16, false}),
    clickhouse({"UInt8", 8, false}),
    clickhouse({"Int32", 32, true}),
    clickhouse({"Int64", 64, true}),
    clickhouse({"Int16", 16, true}),
    clickhouse({"Int8", 8, true}),
};

[[noreturn, gnu::cold]] void fail_unknown(Family family, const char* name, Width width) {
  const char* known = nullptr;
  for (const Format& format : kFormats) {
    if (format.family != family || !format.serves(width)) continue;
    known = known ? host::format("%s, %s", known, format.name) : format.name;
  }
  if (family == Family::ClickHouse) {
    host::fail({.fault = Fault::InvalidParameter,
                .message = host::format("unknown ClickHouse element type \"%s\"", name),
                .hint = host::format("Name the T of AggregateFunction(groupBitmap, T), one of: %s.",
                                     known)});
  }
  host::fail({.fault = Fault::InvalidParameter,
              .message = host::format("unknown bitmap format \"%s\"", name),
              .hint = host::format("The formats are: %s. For ClickHouse, use "
                                   "to_clickhouse_groupbitmap or from_clickhouse_groupbitmap%s.",
                                   known, width == Width::Bits64 ? "64" : "")});
}

[[noreturn, gnu::cold]] void fail_invalid(const Format& format, Problem problem, const char* hint) {
  host::fail(
      {.fault = Fault::InvalidBytes,
       .message = format.family == Family::ClickHouse
                      ? host::format("invalid bytes for %s of %s", format.description, format.name)
                      : host::format("invalid bytes for format \"%s\"", format.name),
       .detail = problem,
       .hint = hint});
}

}  // namespace

std::span<const Format> all_formats() { return kFormats; }

const Format& find_format(Family family, std::string_view name, Width width) {
  for (const Format& format : kFormats) {
    if (format.family == family && format.serves(width) &&
        equals_ignoring_case(name, format.name)) {
      return format;
    }
  }
  fail_unknown(family, host::format("%.*s", static_cast<int>(name.size()), name.data()), width);
}

Problem check_no_tail(const Source& source, size_t end) {
  if (end == source.size()) return nullptr;
  return host::format("The bitmap ends after %zu of the %zu bytes.", end, source.size());
}

Parsed parse(const Format& format, const Source& source) {
  Reader in(source);
  std::optional<TypedBitmap> set = format.read(in, format.members);
  const Problem problem = in.ok() ? check_no_tail(source, in.position()) : in.problem();
  if (!problem) return {.set = set};
  if (set) set->portable.release();
  return {.problem = problem};
}

Blob import_bitmap(const Format& format, const Source& source, Width width) {
  const Parsed parsed = parse(format, source);
  if (!parsed.set) fail_invalid(format, parsed.problem, suggest_import(source, width));

  const char* hint = format.family == Family::ClickHouse
                         ? "Read the state with from_clickhouse_groupbitmap64."
                         : "Read the bytes with rb64_import.";
  TypedBitmap set = *parsed.set;
  for (const IntegerType type : {format.members, sql_type(width)}) {
    require_fit(set.bitmap(), set.type, type, hint);
    set = {reframe(set, type.width()), type};
  }
  return set.portable;
}

Blob export_bitmap(const Format& format, const Bitmap& bitmap) {
  const IntegerType own = sql_type(bitmap.width);
  const IntegerType type = format.members;
  require_fit(bitmap, own, type, "Name an element type that holds every member.");
  if (type.width() == bitmap.width) return format.write(bitmap, type);

  TypedBitmap set{reframe({write_portable(bitmap, own), own}, type.width()), type};
  const Blob written = format.write(set.bitmap(), type);
  set.portable.release();
  return written;
}

}  // namespace rb::formats
