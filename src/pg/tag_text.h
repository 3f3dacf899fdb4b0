// Tags and their expressions in the one form in which they are parsed and compared.
#pragma once

#include "pg/server.h"

namespace rb::pg {

// UTF-8, composed (NFC), and with plain spaces for no-break ones: text that looks the same then is
// the same. SQL_ASCII has no conversions, so its bytes stay as they are.
std::string_view to_tag_text(std::string_view server_text);

const char* from_tag_text(std::string_view text);

}  // namespace rb::pg
