#include <algorithm>

#include "core/conversion.h"
#include "core/writer.h"
#include "formats/java_tree.h"
#include "formats/java_tree_layout.h"

namespace rb::formats {

namespace {

using namespace java_tree;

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

}  // namespace rb::formats
