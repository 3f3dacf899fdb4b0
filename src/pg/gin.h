// The strategy numbers of the GIN operator class, as in src/sql/51_gin.sql.
#pragma once

#include <cstdint>

namespace rb::pg {

enum class GinStrategy : uint8_t { Intersects = 1, Superset, Subset, Equal, HasMember };

}  // namespace rb::pg
