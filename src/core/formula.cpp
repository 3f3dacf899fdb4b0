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
  Key key;  // the first that may have members

  // Moves on to the first such key from `from` on. It reads no container.
  Key seek(Key from) {
    if (from <= key) return key;
    if (!cursor) return align(from);
    cursor->seek(from);
    return key = cursor->key();
  }

  Key align(Key from) {
    key = left->seek(from);
    if (keeps_right(op)) key = std::min(key, right->seek(from));
    if (op == Op::And) {
      for (Key other = 0; (other = right->seek(key)) != key;) key = left->seek(other);
    }
    return key;
  }

  // Where only one side has keys, the node equals it. `alone(cursor, end)` takes such stretches of
  // an operand, and `mixed(node)` each key that both sides of an operation have.
  template <class Alone, class Mixed>
  void pass_until(Key end, Alone& alone, Mixed& mixed) {
    if (cursor) {
      alone(*cursor, end);
      key = cursor->key();
      return;
    }
    while (key < end) {
      Key next = key + 1;
      if (left->key == right->seek(key)) {
        mixed(*this);
      } else {
        next = std::min(end, std::max(left->key, right->key));
        (left->key == key ? left : right)->pass_until(next, alone, mixed);
      }
      align(next);
    }
  }

  Container container_at(Key wanted) {
    if (seek(wanted) != wanted) return {};
    return cursor ? cursor->container() : container();
  }

  // These two are for an operation, at its key.
  Container container() const {
    const auto [first, second] = sides();
    if (second.empty()) return keeps_left(op) ? first : second;
    return first.empty() ? second : combine(op, first, second, *room);
  }

  uint32_t cardinality() const {
    const auto [first, second] = sides();
    return result_count(op, first.cardinality, second.cardinality, count_common(first, second));
  }

  // Leaves a side unread where the other makes it moot.
  std::pair<Container, Container> sides() const {
    const Container first = left->container_at(key);
    if (first.empty() && !keeps_right(op)) return {};
    return {first, right->container_at(key)};
  }
};

void check(const Formula& formula) {
  if (is_formula(formula.program, formula.operands.size())) return;
  host::fail({.fault = Fault::InvalidParameter,
              .message = "formula does not match its operands",
              .hint = "Write it in postfix, with a letter for each operand in turn: ab&c|."});
}

ResultSize result_size(const Formula& formula) {
  size_t stack[kMaxFormulaOperands]{};
  size_t depth = 0;
  size_t total = 0;
  for (const char symbol : formula.program) {
    if (const size_t op = kOpSymbols.find(symbol); op != std::string_view::npos) {
      --depth;
      stack[depth - 1] = expected_size(static_cast<Op>(op), stack[depth - 1], stack[depth]);
    } else {
      total += stack[depth++] = formula.operands[symbol - 'a']->source.size();
    }
  }
  return {.expected = stack[0], .most = most_bytes_from(total)};
}

template <class Alone, class Mixed>
void walk(const Formula& formula, Alone alone, Mixed mixed) {
  alignas(64) static ContainerBuffer rooms[kMaxFormulaOperands - 1];
  std::optional<Cursor> cursors[kMaxFormulaOperands];
  Node nodes[2 * kMaxFormulaOperands - 1];
  Node* stack[kMaxFormulaOperands];

  size_t opened = 0;
  size_t depth = 0;
  for (Node* node = nodes; const char symbol : formula.program) {
    if (symbol == static_cast<char>('a' + opened)) {
      Cursor& cursor = cursors[opened].emplace(*formula.operands[opened]);
      *node = {&cursor, {}, {}, {}, {}, cursor.key()};
      ++opened;
    } else {
      const auto op = static_cast<Op>(kOpSymbols.find(symbol));
      depth -= 2;
      *node = {{}, stack[depth], stack[depth + 1], op, &rooms[node - nodes - opened], {}};
      node->align(0);
    }
    stack[depth++] = node++;
  }

  auto cancellably = [&mixed, steps = 0U](Node& node) mutable {
    if (++steps % 64 == 0) host::check_interrupts();
    mixed(node);
  };
  nodes[formula.program.size() - 1].pass_until(kEndKey, alone, cancellably);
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
  return build_within_limit(formula.operands[0]->width, result_size(formula), [&](auto& out) {
    walk(
        formula, [&](Cursor& cursor, Key end) { out.append_until(cursor, end); },
        [&](Node& node) { out.append(node.key, node.container()); });
  });
}

uint64_t count(const Formula& formula) {
  check(formula);
  uint64_t total = 0;
  walk(
      formula, [&](Cursor& cursor, Key end) { total += cursor.count_until(end); },
      [&](const Node& node) { total += node.cardinality(); });
  return total;
}

}  // namespace rb
