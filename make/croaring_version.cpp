// Compiles only against a CRoaring that is new enough. We call its container-level functions,
// which may change between releases.
#include <roaring/roaring_version.h>

static_assert(ROARING_VERSION_MAJOR * 1000 + ROARING_VERSION_MINOR >= 4007,
              "roaringbitmap needs CRoaring 4.7.0 or later, and is tested with 4.7.0");
