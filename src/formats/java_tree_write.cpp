#include <algorithm>
#include <utility>

#include "core/cursor.h"
#include "formats/java_tree.h"
#include "formats/java_tree_layout.h"

namespace rb::formats {

namespace {

using namespace java_tree;

uint8_t key_byte(Key key, uint32_t depth) { return key >> 8 * (kKeyBytes - 1 - depth); }

// The first byte in which two keys differ.
uint32_t fork_of(Key one, Key other) { return std::countl_zero((one ^ other) << 16) / 8; }

NodeType type_for(uint32_t children) {
  uint8_t type = kNode4;
  while (kInnerNodes[type].max_children < children) ++type;
  return static_cast<NodeType>(type);
}

void write_leaf(Blob& out, Key key, uint32_t slot) {
  Leaf leaf{.slot = slot};
  for (uint32_t i = 0; i < kKeyBytes; ++i) leaf.key_bytes[i] = key_byte(key, i);
  out.put(NodeHead{kLeaf});
  out.put(leaf);
}

// Java keeps these bytes packed in ints and longs, hence their order.
void write_body(Blob& out, NodeType type, Bytes branches) {
  const uint32_t size = kInnerNodes[type].body_size;
  uint8_t* body = out.extend(size);
  std::fill_n(body, size, type == kNode48 ? 0xff : 0);
  for (size_t child = 0; child < branches.size(); ++child) {
    const uint8_t branch = branches[child];
    switch (type) {
      case kNode4: body[3 - child] = branch; break;
      case kNode16: body[child ^ 7] = branch; break;
      case kNode48: body[branch ^ 7] = child; break;
      default: body[branch / 8] |= 1 << branch % 8;
    }
  }
}

// The subtree for keys[begin] up to keys[end], which agree in their first `depth` bytes. Key i
// gets slot i.
void write_node(Blob& out, const Key* keys, uint32_t begin, uint32_t end, uint32_t depth) {
  if (end - begin == 1) {
    write_leaf(out, keys[begin], begin);
    return;
  }
  host::check_interrupts();
  const uint32_t fork = fork_of(keys[begin], keys[end - 1]);

  uint8_t branches[256];
  uint32_t starts[257];
  uint16_t children = 0;
  for (const Key* key = keys + begin; key != keys + end; ++children) {
    const uint8_t branch = key_byte(*key, fork);
    branches[children] = branch;
    starts[children] = key - keys;
    key = std::find_if(key, keys + end, [=](Key other) { return key_byte(other, fork) != branch; });
  }
  starts[children] = end;

  const NodeType type = type_for(children);
  out.put(NodeHead{type, children, static_cast<uint8_t>(fork - depth)});
  for (uint32_t i = depth; i < fork; ++i) out.put(key_byte(keys[begin], i));
  write_body(out, type, {branches, children});
  for (uint32_t i = 0; i < children; ++i) write_node(out, keys, starts[i], starts[i + 1], fork + 1);
}

void write_slot(Blob& out, Container container) {
  out.put(kPresent);
  out.put(container.kind == Kind::Runs ? kRuns : container.kind == Kind::Array ? kArray : kBitset);
  out.put(container.cardinality);
  if (container.kind == Kind::Runs) out.put(container.run_count);
  out.append({static_cast<const uint8_t*>(container.data), container.size()});
}

// Adds up the inner nodes of a tree whose keys come in order.
class InnerSize {
 public:
  void add(Key previous, Key key) {
    const uint32_t fork = fork_of(previous, key);
    close_from(fork + 1);
    children_[fork] = std::max(children_[fork], 1U) + 1;
  }

  uint64_t finish() {
    close_from(0);
    return size_;
  }

 private:
  // The deepest first. A node's prefix reaches up to the next open one, or else to `top`.
  void close_from(uint32_t top) {
    for (uint32_t fork = kKeyBytes; fork-- > top;) {
      const uint32_t children = std::exchange(children_[fork], 0);
      if (children == 0) continue;
      uint32_t depth = fork;
      while (depth > top && children_[depth - 1] == 0) --depth;
      size_ += sizeof(NodeHead) + fork - depth + kInnerNodes[type_for(children)].body_size;
    }
  }

  uint32_t children_[kKeyBytes]{};  // of the open node that forks at each byte
  uint64_t size_ = 0;
};

}  // namespace

uint64_t java_tree_size(const Bitmap& bitmap) {
  constexpr size_t kFrame = 34;    // the tag, and the numbers around the nodes and slots
  constexpr size_t kSlotHead = 6;  // tag, kind, cardinality
  Cursor cursor(bitmap);
  if (cursor.done()) return sizeof(Tag);

  uint64_t size = kFrame;
  InnerSize inner;
  Key previous = cursor.key();
  cursor.pass_until(kEndKey, [&](const Stretch& stretch) {
    size += stretch.size + stretch.count() * (sizeof(NodeHead) + sizeof(Leaf) + kSlotHead);
    Blob::require_fit(size);
    for (uint32_t i = stretch.begin; i < stretch.end; ++i) {
      const Key key = (stretch.first_key & ~Key{UINT16_MAX}) | stretch.directory.descriptors[i].key;
      if (key != previous) inner.add(std::exchange(previous, key), key);
    }
  });
  return size + inner.finish();
}

Blob write_java_tree(const Bitmap& bitmap, IntegerType) {
  Blob out(java_tree_size(bitmap));
  Buffer<Key> keys;
  for (Cursor cursor(bitmap); !cursor.done(); cursor.next()) keys.push(cursor.key());
  const uint32_t count = keys.size();

  out.put(count == 0 ? kAbsent : kPresent);
  if (count == 0) return out;

  out.put<uint64_t>(count);
  write_node(out, keys.data(), 0, count, 0);
  keys.release();

  out.put(kTableCount);
  out.put(kNotTrimmed);
  out.put(count);
  for (Cursor cursor(bitmap); !cursor.done(); cursor.next()) write_slot(out, cursor.container());
  out.put<uint64_t>(count);
  out.put(kTableCount - 1);
  out.put(count - 1);  // Java puts its next new container in the slot after this
  return out;
}

}  // namespace rb::formats
