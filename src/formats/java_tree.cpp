#include "formats/java_tree.h"

#include <algorithm>

#include "core/conversion.h"
#include "core/writer.h"

namespace rb::formats {

namespace {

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

// Reading

// Leaves hold whole keys, so the inner nodes matter only for how many nodes follow. Their bodies,
// and the prefixes of leaves, may hold stale bytes.
Buffer<Leaf> read_leaves(Reader& in) {
  Buffer<Leaf> leaves;
  for (uint64_t pending = 1; pending > 0 && in.ok(); --pending) {
    host::check_interrupts();
    const auto head = in.take<NodeHead>();
    in.skip(head.prefix_length);
    if (head.type > kLeaf) {
      in.refuse(host::format("The tree has a node of unknown type %d.", head.type));
    } else if (head.children > (head.type == kLeaf ? 0 : kInnerNodes[head.type].max_children)) {
      in.refuse("A node of the tree claims more children than its type can have.");
    } else if (head.type != kLeaf) {
      in.skip(kInnerNodes[head.type].body_size);
      pending += head.children;
    } else {
      const auto leaf = in.take<Leaf>();
      if (!leaves.empty() && leaf.key() <= leaves.back().key()) {
        in.refuse("The keys of the tree are repeated or out of order.");
      }
      leaves.push(leaf);
    }
  }
  return leaves;
}

// It is checked, but may be empty, or an array or bitset of any cardinality.
Container read_container(Reader& in, const uint8_t* bytes) {
  const auto kind = in.take<uint8_t>();
  Container container{.cardinality = in.take<uint32_t>()};
  if (kind > kArray) in.refuse(host::format("A container is of unknown kind %d.", kind));
  if (container.cardinality > kContainerSpan) {
    in.refuse("A container claims more than 65536 members.");
  }
  if (kind == kBitset) container.kind = Kind::Bitset;
  if (kind == kRuns) {
    container.kind = Kind::Runs;
    container.run_count = in.take<uint16_t>();
  }
  container.data = bytes + in.position();
  in.skip(container.size());
  if (!in.ok() || (container.empty() && container.size() == 0)) return {};
  if (const Problem problem = check_container(container)) in.refuse(problem);
  return container;
}

// An occupied slot. Vacant ones take a byte each, so they get no room in memory.
struct Slot {
  uint32_t index;
  bool claimed;
  Container container;
};

Buffer<Slot> read_slots(Reader& in, const uint8_t* bytes) {
  Buffer<Slot> slots;
  if (in.take<uint32_t>() != kTableCount || in.take<uint8_t>() != kNotTrimmed) {
    in.refuse("The table of containers does not follow the tree.");
  }
  const auto count = in.take<uint32_t>();
  for (uint32_t index = 0; index < count && in.ok(); ++index) {
    host::check_interrupts();
    const auto tag = in.take<uint8_t>();
    if (tag > kPresent) in.refuse("A slot of the table is marked neither vacant nor occupied.");
    if (tag == kPresent) slots.push({index, false, read_container(in, bytes)});
  }
  if (in.take<uint64_t>() != slots.size()) {
    in.refuse("The table does not hold the number of containers that it states.");
  }
  in.skip(2 * sizeof(uint32_t));
  return slots;
}

Slot* find_slot(std::span<Slot> slots, const Leaf& leaf) {
  const uint32_t index = leaf.slot;
  if (leaf.table != 0) return nullptr;
  if (index < slots.size() && slots[index].index == index) return &slots[index];
  const auto found = std::ranges::lower_bound(slots, index, {}, &Slot::index);
  return found != slots.end() && found->index == index ? &*found : nullptr;
}

// The portable format cannot say which of array and bitset a container is.
Container in_portable_kind(Container container) {
  alignas(64) static ContainerBuffer room;
  const Kind ruled_out = container.cardinality <= kMaxArrayValues ? Kind::Bitset : Kind::Array;
  return container.kind == ruled_out ? smallest(container, room) : container;
}

// `in` is over `bytes`, and past the tag.
void read_tree(Reader& in, const uint8_t* bytes, Writer& writer) {
  const auto leaf_count = in.take<uint64_t>();
  Buffer<Leaf> leaves = read_leaves(in);
  if (leaves.size() != leaf_count) {
    in.refuse("The tree does not hold the number of keys that the header states.");
  }
  Buffer<Slot> slots = read_slots(in, bytes);
  for (size_t i = 0; i < leaves.size() && in.ok(); ++i) {
    host::check_interrupts();
    Slot* slot = find_slot(slots.span(), leaves[i]);
    if (!slot || slot->claimed) {
      in.refuse("A key of the tree has no container of its own.");
    } else {
      slot->claimed = true;
      writer.append(leaves[i].key(), in_portable_kind(slot->container));
    }
  }
  leaves.release();
  slots.release();
}

// Writing

uint8_t key_byte(Key key, uint32_t depth) { return key >> 8 * (kKeyBytes - 1 - depth); }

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
  const uint32_t fork = std::countl_zero((keys[begin] ^ keys[end - 1]) << 16) / 8;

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

  uint8_t type = kNode4;
  while (kInnerNodes[type].max_children < children) ++type;
  out.put(NodeHead{type, children, static_cast<uint8_t>(fork - depth)});
  for (uint32_t i = depth; i < fork; ++i) out.put(key_byte(keys[begin], i));
  write_body(out, static_cast<NodeType>(type), {branches, children});
  for (uint32_t i = 0; i < children; ++i) write_node(out, keys, starts[i], starts[i + 1], fork + 1);
}

void write_slot(Blob& out, Container container) {
  out.put(kPresent);
  out.put(container.kind == Kind::Runs ? kRuns : container.kind == Kind::Array ? kArray : kBitset);
  out.put(container.cardinality);
  if (container.kind == Kind::Runs) out.put(container.run_count);
  out.append({static_cast<const uint8_t*>(container.data), container.size()});
}

// A key takes up to four times its portable bytes here.
void refuse_if_too_large(const Bitmap& bitmap) {
  if (4 * bitmap.source.size() <= Blob::kMaxSize) return;
  constexpr size_t kSlotHead = 6;
  uint64_t least = 0;
  for (Cursor cursor(bitmap); !cursor.done(); cursor.next()) {
    Blob::require_fit(least +=
                      sizeof(NodeHead) + sizeof(Leaf) + kSlotHead + cursor.container().size());
  }
}

}  // namespace

std::optional<TypedBitmap> read_java_tree(Reader& in, IntegerType type) {
  const auto tag = in.take<uint8_t>();
  if (tag > kPresent) return in.refuse("The first byte is neither 0 (empty) nor 1 (a tree).");

  Writer writer(Width::Bits64, in.remaining());
  if (tag == kPresent) {
    // Slots are in the order of their creation, so all must be at hand.
    const Bytes rest{in.source().keep(0, in.source().size()) + in.position(), in.remaining()};
    const Source in_memory(rest);
    Reader tree(in_memory);
    read_tree(tree, rest.data(), writer);
    if (!tree.ok()) in.refuse(tree.problem());
    in.skip(tree.position());
  }
  return TypedBitmap{writer.finish(), type};
}

Blob write_java_tree(const Bitmap& bitmap, IntegerType) {
  refuse_if_too_large(bitmap);
  Buffer<Key> keys;
  for (Cursor cursor(bitmap); !cursor.done(); cursor.next()) keys.push(cursor.key());
  const uint32_t count = keys.size();

  constexpr size_t kUsualCostOfKey = 24;
  Blob out(std::min(bitmap.source.size() + kUsualCostOfKey * (count + 2), Blob::kMaxSize));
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
