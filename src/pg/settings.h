#pragma once

namespace rb::pg {

// Whether roaringbitmap.output_format asks for lists of members.
bool prints_lists();

}  // namespace rb::pg
