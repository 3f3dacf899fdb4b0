#include "core/formula.h"

#include <algorithm>
#include <optional>

#include "core/container_algebra.h"
#include "core/measure.h"
#include "core/writer.h"

namespace rb {

namespace {

// A sequence of (key, container): an operand, or an operation on two other nodes.
struct Node {
  Cursor* cursor;
  Node* left;
  Node* right;
  Op op;
  ContainerBuffer* room;

  // The first key from `key` on that may have members. It reads no container.
  Key seek(Key key) const {
    if (cursor) {
      cursor->seek(key);
      return cursor->key();
    }
    if (keeps_right(op)) return std::min(left->seek(key), right->seek(key));
    key = left->seek(key);
    if (op == Op::And) {
      for (Key other = 0; (other = right->seek(key)) != key;) key = left->seek(other);
    }
    return key;
  }

  Container container(Key key) const {
    if (cursor) return seek(key) == key ? cursor->container() : Container{};
    const auto [first, second] = sides(key);
    if (second.empty()) return keeps_left(op) ? first : second;
    return first.empty() ? second : combine(op, first, second, *room);
  }

  uint32_t cardinality(Key key) const {
    const auto [first, second] = sides(key);
    return result_count(op, first.cardinality, second.cardinality, count_common(first, second));
  }

  // Leaves a side unread where the other makes it moot.
  std::pair<Container, Container> sides(Key key) const {
    if (op == Op::And && right->seek(key) != key) return {};
    const Container first = left->container(key);
    if (first.empty() && !keeps_right(op)) return {};
    return {first, right->container(key)};
  }
};

void check(const Formula& formula) {
  if (is_formula(formula.program, formula.operands.size())) return;
  host::fail({.fault = Fault::InvalidParameter,
              .message = "formula does not match its operands",
              .hint = "Write it in postfix, with a letter for each operand in turn: ab&c|."});
}

// Calls `visit(root, key)` for each key that the result may have.
template <class Visit>
void walk(const Formula& formula, Visit visit) {
  alignas(64) static ContainerBuffer rooms[kMaxFormulaOperands - 1];
  std::optional<Cursor> cursors[kMaxFormulaOperands];
  Node nodes[2 * kMaxFormulaOperands - 1];
  Node* stack[kMaxFormulaOperands];

  size_t opened = 0;
  size_t depth = 0;
  for (Node* node = nodes; const char symbol : formula.program) {
    if (symbol == static_cast<char>('a' + opened)) {
      *node = {&cursors[opened].emplace(*formula.operands[opened]), {}, {}, {}, {}};
      ++opened;
    } else {
      const auto op = static_cast<Op>(kOpSymbols.find(symbol));
      depth -= 2;
      *node = {{}, stack[depth], stack[depth + 1], op, &rooms[node - nodes - opened]};
    }
    stack[depth++] = node++;
  }

  const Node& root = nodes[formula.program.size() - 1];
  size_t visited = 0;
  for (Key key = root.seek(0); key != kEndKey; key = root.seek(key + 1)) {
    if (++visited % 64 == 0) host::check_interrupts();
    visit(root, key);
  }
}

}  // namespace

bool is_formula(std::string_view program, size_t operands) {
  size_t seen = 0;
  size_t depth = 0;
  for (const char symbol : program) {
    if (seen < kMaxFormulaOperands && symbol == static_cast<char>('a' + seen)) {
      ++seen;
      ++depth;
    } else if (depth >= 2 && kOpSymbols.find(symbol) != std::string_view::npos) {
      --depth;
    } else {
      return false;
    }
  }
  return depth == 1 && seen == operands && operands >= 2;
}

Blob evaluate(const Formula& formula) {
  check(formula);
  size_t expected_size = 0;
  for (const Bitmap* operand : formula.operands) expected_size += operand->source.size();
  const auto write = [&](auto& out) {
    walk(formula, [&](const Node& root, Key key) { out.append(key, root.container(key)); });
  };
  const Width width = formula.operands[0]->width;
  dry_run(width, most_bytes_from(expected_size), write);
  Writer writer(width, expected_size);
  write(writer);
  return writer.finish();
}

uint64_t count(const Formula& formula) {
  check(formula);
  uint64_t total = 0;
  walk(formula, [&](const Node& root, Key key) { total += root.cardinality(key); });
  return total;
}

}  // namespace rb
