// How many rows pass a predicate, and how many rb_iterate gives.
#include "core/intake.h"
#include "core/lookup.h"
#include "pg/call.h"
#include "pg/chosen_row.h"
#include "pg/predicate.h"
#include "pg/statistics.h"
#include "pg/with_bitmap.h"

extern "C" {
#include <access/detoast.h>
#include <nodes/nodeFuncs.h>
#include <optimizer/optimizer.h>
#include <utils/lsyscache.h>
}

namespace rb::pg {

namespace {

using Test = Predicate::Test;

// A narrower integer column has statistics, and its cast to the type of a member has none.
Node* without_widening(Node* expression) {
  Node* inner = strip_implicit_coercions(expression);
  const Oid type = getBaseType(exprType(inner));
  return type == INT2OID || type == INT4OID ? inner : expression;
}

// Planning should cost less than the query, which may need one container of a large bitmap.
bool is_large(Datum value) {
  constexpr size_t kMaxBytesToReadWhole = size_t{256} * 1024;
  return toast_raw_datum_size(value) > kMaxBytesToReadWhole;
}

// Any question to a bitmap of many buckets walks all of them.
bool is_best_read_in_parts(Datum value, Width width) {
  constexpr BucketCount kFew = 64;
  if (!is_large(value) || !can_read_parts(reinterpret_cast<varlena*>(DatumGetPointer(value)))) {
    return false;
  }
  return width == Width::Bits32 || with_bitmap(value, width, [](const Bitmap& set) {
           return load<BucketCount>(set.source.read(0, sizeof(BucketCount))) <= kFew;
         });
}

// A damaged value is left alone, for another condition may keep it from the query.
bool is_worth_a_look(Datum value, Width width) {
  if (is_large(value)) return is_best_read_in_parts(value, width);
  return with_bitmap(value, width,
                     [](const Bitmap& set) { return inspect(set.source, set.width).tidy; });
}

// An argument, whose value the planner knows or else has statistics of, or neither.
struct Argument {
  Argument(PlannerInfo* root, Node* expression, Oid function)
      : origin(origin_of(root, expression)),
        statistics(origin.root, without_widening(origin.expression), function) {
    Node* value = estimate_expression_value(root, expression);
    if (IsA(value, Const)) known = reinterpret_cast<Const*>(value);
  }

  void look_at_chosen_row(Width width) {
    const Const* value = value_in_chosen_row(origin);
    if (value && (value->constisnull || is_worth_a_look(value->constvalue, width))) known = value;
  }

  bool is_null() const { return known && known->constisnull; }
  double share_not_null() const { return known ? 1 : statistics.share_not_null(); }

  Origin origin;
  Statistics statistics;
  const Const* known = nullptr;
};

// For work that looks up many members if the bitmap is in memory, and few if it is not.
template <class Work>
double with_known(const Argument& argument, Width width, Work work) {
  const Datum value = argument.known->constvalue;
  if (is_best_read_in_parts(value, width)) return with_bitmap(value, width, work);

  auto* given = reinterpret_cast<varlena*>(DatumGetPointer(value));
  varlena* whole = pg_detoast_datum_packed(given);
  Bitmap bitmap(Operand::bytes_of(whole), width);
  Buffer<BucketMark> marks = prepare(bitmap);
  const double result = work(bitmap);
  marks.release();
  if (whole != given) pfree(whole);
  return result;
}

// Statistics list few of the members of large bitmaps. A guess that many rows hold some other one
// is as often far too high, which a few rows show.
double checked_frequency(const Argument& bitmap, Member member, Width width, double guess) {
  constexpr size_t kRows = 8;
  if (guess * kRows < 2) return guess;
  double hits = guess;  // it counts as one row
  double rows = 1;
  for (const Const* value : values_in_spaced_rows(bitmap.origin, kRows)) {
    if (value->constisnull) continue;
    const Datum stored = value->constvalue;
    if (is_large(stored) && !is_best_read_in_parts(stored, width)) return guess;
    hits += with_bitmap(stored, width, [=](const Bitmap& set) { return contains(set, member); });
    ++rows;
  }
  return hits / rows;
}

double estimate_membership(Argument& bitmap, Argument& member, Width width) {
  if (bitmap.known) {
    return with_known(bitmap, width,
                      [&](const Bitmap& set) { return member.statistics.share_in(set); });
  }
  const std::optional<Profile> column = bitmap.statistics.profile(width);
  if (!column) return DEFAULT_MATCH_SEL;

  double frequency = 0;
  if (member.known) {
    const Member wanted = member_from(member.known->constvalue, width);
    const std::optional<double> known = column->known_frequency(wanted);
    frequency =
        known ? *known : checked_frequency(bitmap, wanted, width, column->other_frequency());
  } else {
    frequency = column->typical_recurrence() + column->one_bitmap;
    if (member.statistics.exist()) {
      frequency = std::min(frequency, column->mean_size / member.statistics.distinct_values());
    }
  }
  return frequency * bitmap.share_not_null() * member.share_not_null();
}

// The share of the bitmaps in `column` that stand in a relation to `other`.
std::optional<double> estimate_share(const Argument& column, const Argument& other, Width width,
                                     double (Likeness::*share)() const) {
  const auto subject = column.known ? std::nullopt : column.statistics.profile(width);
  if (!subject) return {};
  if (other.known) {
    return with_known(other, width, [&](const Bitmap& set) {
      return (Likeness(set.source.in_memory() ? *subject : subject->without_members(), set).*
              share)();
    });
  }
  const std::optional<Profile> others = other.statistics.profile(width);
  if (!others) return {};

  // Some of the quantiles, for each costs a pass over those of the subject.
  const size_t points = std::min<size_t>(others->sizes.size(), 20);
  double sum = 0;
  for (size_t i = 0; i < points; ++i) {
    const double size = others->sizes[(2 * i + 1) * others->sizes.size() / (2 * points)];
    sum += (Likeness(*subject, *others, size).*share)();
  }
  return sum / static_cast<double>(points);
}

double estimate_pair(Test test, Argument& whole, Argument& part, Width width) {
  const bool nested = test == Test::Contains;
  std::optional<double> share =
      estimate_share(whole, part, width,
                     nested ? &Likeness::share_of_supersets : &Likeness::share_of_intersecting);
  if (!share) {
    share = estimate_share(part, whole, width,
                           nested ? &Likeness::share_of_subsets : &Likeness::share_of_intersecting);
  }
  return share.value_or(DEFAULT_MATCH_SEL) * whole.share_not_null() * part.share_not_null();
}

std::optional<double> estimate_size(Argument& bitmap, Width width) {
  bitmap.look_at_chosen_row(width);
  if (bitmap.is_null()) return 0;
  if (bitmap.known) return with_bitmap(bitmap.known->constvalue, width, cardinality);
  const std::optional<Profile> column = bitmap.statistics.profile(width);
  if (!column) return {};
  return column->mean_size * bitmap.statistics.share_not_null();
}

}  // namespace

double estimate(PlannerInfo* root, const Predicate& predicate) {
  Argument whole(root, predicate.whole, predicate.function);
  Argument part(root, predicate.part, predicate.function);
  // One row gives one row at most, unless it is set against the rows of another table.
  if (whole.statistics.table() && part.statistics.table() &&
      whole.statistics.table() != part.statistics.table()) {
    whole.look_at_chosen_row(predicate.width);
    if (predicate.test != Test::HasMember) part.look_at_chosen_row(predicate.width);
  }
  double share = 0;
  if (!whole.is_null() && !part.is_null()) {
    share = predicate.test == Test::HasMember
                ? estimate_membership(whole, part, predicate.width)
                : estimate_pair(predicate.test, whole, part, predicate.width);
  }
  whole.statistics.close();
  part.statistics.close();
  return share;
}

SQL_FUNCTION(rb_iterate_support, rb64_iterate_support) {
  auto* request = call.pointer<SupportRequestRows>(0);
  if (!IsA(request, SupportRequestRows) || !request->root) return PointerGetDatum(nullptr);
  Argument bitmap(request->root, static_cast<Node*>(linitial(arguments_of(request->node))),
                  request->funcid);
  const std::optional<double> size = estimate_size(bitmap, call.width);
  bitmap.statistics.close();
  if (!size) return PointerGetDatum(nullptr);
  request->rows = *size;
  return PointerGetDatum(request);
}

}  // namespace rb::pg
