#include "formats/recognition.h"

#include <algorithm>
#include <string_view>

#include "formats/foreign.h"

namespace rb::formats {

namespace {

// Judges by the type of the members and not by their values, so that the call suits a whole column.
bool would_import(const Format& format, const Source& source, Width width) {
  if (!format.serves(width)) return false;
  std::optional<TypedBitmap> set = parse(format, source).set;
  if (!set) return false;
  set->portable.release();
  return set->type.width() <= width;
}

const char* name_call(const Format& format, Width width) {
  const bool clickhouse = format.family == Family::ClickHouse;
  const char* function =
      clickhouse ? host::format("from_clickhouse_groupbitmap%s", width == Width::Bits64 ? "64" : "")
                 : host::format("%s_import", prefix(width));
  const char* caveat = clickhouse && !format.members.is_signed
                           ? host::format(", or '%s' if its elements are signed", format.name + 1)
                           : "";
  return host::format("The bytes parse as %s: read them as a %s with %s(bytes, '%s')%s.",
                      format.description, type_name(width), function, format.name, caveat);
}

// Short values can be valid in several formats, with different members, so each is named.
const char* suggest_formats(const Source& source, Width asked) {
  const Width other = asked == Width::Bits64 ? Width::Bits32 : Width::Bits64;
  const char* hint = nullptr;
  Buffer<decltype(Format::read)> named;
  for (const Width width : {asked, other}) {
    for (const Format& format : all_formats()) {
      if (std::ranges::count(named, format.read) > 0) continue;
      if (!would_import(format, source, width)) continue;
      named.push(format.read);
      const char* call = name_call(format, width);
      hint = hint ? host::format("%s %s", hint, call) : call;
    }
  }
  return hint;
}

// ClickHouse puts a flag in front of some states.
const char* suggest_unwrapping(const Source& source) {
  if (source.size() == 0) return nullptr;
  const uint8_t flag = *source.read(0, 1);
  const char* wrapper = flag == 1     ? "groupBitmap over a Nullable type"
                        : flag == '1' ? "groupBitmapOr, And or Xor"
                                      : nullptr;
  if (!wrapper) return nullptr;
  const Source state(Bytes(source.keep(0, source.size()), source.size()).subspan(1));
  const bool parses = std::ranges::any_of(all_formats(), [&](const Format& format) {
    return format.family == Family::ClickHouse && would_import(format, state, Width::Bits64);
  });
  if (!parses) return nullptr;
  return host::format(
      "The bytes parse as a ClickHouse state of %s: pass substring(bytes FROM 2) to "
      "from_clickhouse_groupbitmap or from_clickhouse_groupbitmap64.",
      wrapper);
}

// Text from a file that was loaded into a bytea column. Real bitmaps have a control character
// among their first few bytes.
const char* suggest_decoding(const Source& source) {
  constexpr size_t kSample = 64;
  const size_t size = std::min(source.size(), kSample);
  if (size < 2) return nullptr;
  const std::string_view text(reinterpret_cast<const char*>(source.read(0, size)), size);
  const auto consists_of = [=](const char* alphabet) {
    return text.find_first_not_of(alphabet) == std::string_view::npos;
  };
  const char* encoding =
      consists_of("0123456789abcdefABCDEF") ? "hex"
      : consists_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=\r\n")
          ? "base64"
          : nullptr;
  if (!encoding) return nullptr;
  return host::format("The bytes look like %s text. Keep it as text, and pass decode(text, '%s').",
                      encoding, encoding);
}

}  // namespace

const char* suggest_import(const Source& source, Width width) {
  if (const char* hint = suggest_formats(source, width)) return hint;
  if (const char* hint = suggest_unwrapping(source)) return hint;
  return suggest_decoding(source);
}

}  // namespace rb::formats
