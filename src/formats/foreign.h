// The table of other systems' formats, and the way in and out of each.
#pragma once

#include <string_view>

#include "formats/integer_type.h"
#include "formats/reader.h"

namespace rb::formats {

// Which SQL functions serve a format.
enum class Family : uint8_t {
  Named,       // rb_import and rb_export, by the format's name
  ClickHouse,  // from_ and to_clickhouse_groupbitmap, by element type
};

struct Format {
  Family family;
  const char* name;

  // Set where the name means another format at the other width.
  std::optional<Width> only_at;

  IntegerType members;

  // For messages: "The bytes parse as ...".
  const char* description;

  // Both are passed `members`. A result of `read` counts only if the reader is still ok.
  std::optional<TypedBitmap> (*read)(Reader& in, IntegerType members);
  Blob (*write)(const Bitmap& bitmap, IntegerType members);

  bool serves(Width width) const { return only_at.value_or(width) == width; }
};

std::span<const Format> all_formats();

// Any letter case will do. An unknown name is an error that lists the known ones.
const Format& find_format(Family family, std::string_view name, Width width);

// Has a problem or a set, never both.
struct Parsed {
  Problem problem = nullptr;
  std::optional<TypedBitmap> set;
};

// The bytes must hold one bitmap and nothing else. Memory is in proportion to their real size.
Parsed parse(const Format& format, const Source& source);

// For a bitmap that ends at `end`. It is a problem if more bytes follow.
Problem check_no_tail(const Source& source, size_t end);

// Portable bytes of `width`. Bytes that do not parse, or a member that does not fit, are an error.
Blob import_bitmap(const Format& format, const Source& source, Width width);

Blob export_bitmap(const Format& format, const Bitmap& bitmap);

}  // namespace rb::formats
