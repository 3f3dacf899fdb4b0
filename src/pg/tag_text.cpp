#include "pg/tag_text.h"

#include "toolkit/expression.h"

extern "C" {
#include <mb/pg_wchar.h>

#include <common/unicode_norm.h>
}

namespace rb::pg {

namespace {

bool has_conversions() { return GetDatabaseEncoding() != PG_SQL_ASCII; }
bool is_no_break_space(pg_wchar code) { return code == 0xa0 || code == 0x2007 || code == 0x202f; }

}  // namespace

std::string_view to_tag_text(std::string_view server_text) {
  // What is too long for an expression is refused as one, and is in none as a tag.
  if (!has_conversions() || server_text.size() > Expression::kMaxSize ||
      std::ranges::none_of(server_text, [](char c) { return IS_HIGHBIT_SET(c); })) {
    return server_text;
  }
  const int size = static_cast<int>(server_text.size());
  const std::string_view utf8 = pg_server_to_any(pnstrdup(server_text.data(), size), size, PG_UTF8);

  auto* codes = static_cast<pg_wchar*>(palloc((utf8.size() + 1) * sizeof(pg_wchar)));
  int count =
      pg_encoding_mb2wchar_with_len(PG_UTF8, utf8.data(), codes, static_cast<int>(utf8.size()));
  std::replace_if(codes, codes + count, is_no_break_space, ' ');
  if (unicode_is_normalized_quickcheck(UNICODE_NFC, codes) != UNICODE_NORM_QC_YES) {
    codes = unicode_normalize(UNICODE_NFC, codes);
    count = static_cast<int>(pg_wchar_strlen(codes));
  }
  auto* text = static_cast<char*>(palloc(count * size_t{MAX_MULTIBYTE_CHAR_LEN} + 1));
  pg_encoding_wchar2mb_with_len(PG_UTF8, codes, text, count);
  return text;
}

const char* from_tag_text(std::string_view text) {
  const char* copy = pnstrdup(text.data(), text.size());
  return has_conversions() ? pg_any_to_server(copy, static_cast<int>(text.size()), PG_UTF8) : copy;
}

}  // namespace rb::pg
