#include "formats/recognition.h"

#include <algorithm>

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

// Real bitmaps have a control character among their first few bytes.
constexpr size_t kSample = 64;

bool begins_within(std::string_view text, const char* alphabet) {
  const std::string_view sample(text.data(), std::min(text.size(), kSample));
  return sample.find_first_not_of(alphabet) == std::string_view::npos;
}

bool is_hex(std::string_view text) { return begins_within(text, "0123456789abcdefABCDEF"); }

bool is_base64(std::string_view text) {
  return begins_within(text,
                       "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=\r\n");
}

// Text from a file that was loaded into a bytea column.
const char* suggest_decoding(const Source& source) {
  const size_t size = std::min(source.size(), kSample);
  if (size < 2) return nullptr;
  const std::string_view text(reinterpret_cast<const char*>(source.read(0, size)), size);
  if (!is_base64(text)) return nullptr;
  const char* encoding = is_hex(text) ? "hex" : "base64";
  return host::format("The bytes look like %s text. Keep it as text, and pass decode(text, '%s').",
                      encoding, encoding);
}

}  // namespace

const char* suggest_import(const Source& source, Width width) {
  if (const char* hint = suggest_formats(source, width)) return hint;
  if (const char* hint = suggest_unwrapping(source)) return hint;
  return suggest_decoding(source);
}

const char* suggest_spelling(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  if (text.starts_with("\\\\x")) {
    return "The backslash is doubled, as only COPY's text format and E'' strings want it.";
  }
  if (text.starts_with("\\x") || text.starts_with("\\X") || text.starts_with("0x")) {
    return "Bytes in hex begin with exactly \\x, and no space before it.";
  }
  if (text.starts_with('[')) {
    return "Write a list in braces: translate(text, '[]', '{}') does that.";
  }

  constexpr size_t kShortestInHex = 15;
  if (text.size() >= kShortestInHex && is_hex({text.data() + 1, text.size() - 1})) {
    return text.size() % 2 == 0
               ? "The text looks like bytes in hex: put \\x in front."
               : "A leading \\x seems to have been taken for an escape. In COPY's text format and "
                 "in E'' strings, write \\\\x.";
  }
  if (is_base64(text) && (text.size() >= kShortestInHex || text.ends_with('='))) {
    return "The text looks like base64. Keep it as text, and cast decode(text, 'base64') or pass "
           "that to the function for its format.";
  }
  return "Write a list such as {1,2,3}, or \\x and the bytes in hex.";
}

}  // namespace rb::formats
