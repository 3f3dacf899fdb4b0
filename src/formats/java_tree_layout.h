// The parts that java_tree.h describes.
#pragma once

#include "core/bytes.h"
#include "core/member.h"

namespace rb::formats::java_tree {

enum Tag : uint8_t { kAbsent, kPresent };
enum NodeType : uint8_t { kNode4, kNode16, kNode48, kNode256, kLeaf };
enum SlotKind : uint8_t { kRuns, kBitset, kArray };

struct InnerNode {
  uint32_t max_children;
  uint32_t body_size;
};

// By NodeType.
constexpr InnerNode kInnerNodes[] = {{4, 4}, {16, 16}, {48, 256}, {256, 32}};

constexpr uint32_t kKeyBytes = 6;
constexpr uint32_t kTableCount = 1;
constexpr uint8_t kNotTrimmed = 0xfe;

struct [[gnu::packed]] NodeHead {
  uint8_t type;
  uint16_t children;
  uint8_t prefix_length;
};

struct [[gnu::packed]] Leaf {
  uint8_t key_bytes[kKeyBytes];  // big-endian
  uint32_t slot;
  uint32_t table;

  Key key() const { return __builtin_bswap64(load<uint64_t>(this)) >> 16; }
};

}  // namespace rb::formats::java_tree
