// The support functions of rb_eval_agg(expression, tag, bitmap).
#include "core/accumulator.h"
#include "core/sliding.h"
#include "pg/bundled.h"
#include "pg/tag_text.h"
#include "toolkit/audience.h"

extern "C" {
#include <mb/pg_wchar.h>
}

namespace rb::pg {

namespace {

enum Argument { kExpression = 1, kTag, kBitmap };

// Clients show an internal query with a mark at the position.
int point_at(std::string_view text, size_t offset) {
  internalerrquery(from_tag_text(text));
  return internalerrposition(pg_mbstrlen(from_tag_text({text.data(), offset})) + 1);
}

Expression parse(std::string_view typed) {
  // One that comes in a state has not been through the server's check.
  pg_verifymbstr(typed.data(), static_cast<int>(typed.size()), false);
  const std::string_view text = to_tag_text(typed);

  Expression expression;
  const std::optional<Expression::Mistake> mistake = expression.parse(text);
  if (!mistake) return expression;
  const Failure& failure = mistake->failure;
  if (!mistake->offset) host::fail(failure);
  ereport(ERROR,
          errcode(failure.fault == Fault::TooLarge ? ERRCODE_PROGRAM_LIMIT_EXCEEDED
                                                   : ERRCODE_SYNTAX_ERROR),
          errmsg("%s", failure.message), failure.detail ? errdetail("%s", failure.detail) : 0,
          failure.hint ? errhint("%s", failure.hint) : 0, point_at(text, *mistake->offset));
}

template <class Union>
struct Tags : Audience<Union> {
  static constexpr const char* kSettingName = "tag expression";

  Tags(Bytes setting, Width width)
      : Audience<Union>(parse(as_text(setting)), width), typed(setting.size()) {
    typed.append(setting);
  }

  Bytes setting() const { return typed.bytes(); }

  std::optional<size_t> number_of_tag(const Call& call) const {
    return this->expression().find(to_tag_text(call.text(kTag)));
  }

  Blob typed;
};

struct GrowingTags : Tags<Accumulator> {
  using Tags::Tags;

  size_t set_count() const { return unions().size(); }
  void add(size_t number, const Bitmap& bitmap) { unions()[number].add(bitmap); }
  Blob set(size_t number) const { return unions()[number].result(); }

  void settle() {
    for (Accumulator& rows : unions()) {
      host::check_interrupts();
      rows.settle();
    }
  }

  Blob result() const {
    return select([](Accumulator& rows) { return rows.result(); });
  }
};

using Eval = Bundled<GrowingTags>;
using EvalFrame = Frame<Tags<SlidingWindow>>;

bool skips_row(const Call& call) {
  return call.is_null(kExpression) || call.is_null(kTag) || call.is_null(kBitmap);
}

}  // namespace

SQL_FUNCTION(roaringbitmap_eval_state_in, roaringbitmap64_eval_state_in) {
  return Eval::input(call);
}

SQL_FUNCTION(rb_eval_step, rb64_eval_step) {
  if (skips_row(call)) return unchanged_state(call);
  return Eval::step(call, call.whole(kExpression), kBitmap,
                    [&](const GrowingTags& tags) { return tags.number_of_tag(call); });
}

SQL_FUNCTION(rb_eval_merge, rb64_eval_merge) { return Eval::merge(call); }
SQL_FUNCTION(rb_eval_result, rb64_eval_result) { return Eval::result(call); }

SQL_FUNCTION(rb_eval_enter, rb64_eval_enter) {
  EvalFrame& frame = EvalFrame::of(call);
  if (skips_row(call)) return frame.datum();
  const auto& tags = frame.admit_row(call, call.whole(kExpression));
  if (const std::optional<size_t> number = tags.number_of_tag(call)) {
    const Bitmap& row = call.bitmap(kBitmap);
    in_context(state_context(call), [&] { tags.unions()[*number].push(row); });
  }
  return frame.datum();
}

// NULL has the executor start the frame afresh. That is for a row that never entered, which a
// function falsely declared stable can bring about.
SQL_FUNCTION(rb_eval_leave, rb64_eval_leave) {
  EvalFrame& frame = EvalFrame::of(call);
  if (skips_row(call)) return frame.datum();
  if (!frame.content || frame.rows-- == 0) return call.null();
  if (const std::optional<size_t> number = frame.content->number_of_tag(call)) {
    SlidingWindow& rows = frame.content->unions()[*number];
    if (rows.empty()) return call.null();
    rows.pop();
  }
  return frame.datum();
}

SQL_FUNCTION(rb_eval_window_result, rb64_eval_window_result) {
  const EvalFrame& frame = EvalFrame::of(call);
  if (!frame.content || frame.rows == 0) return call.null();
  return to_datum(frame.content->select([&](SlidingWindow& rows) {
    in_context(state_context(call), [&] { rows.settle(); });
    return rows.empty() ? Writer(call.width).finish() : rows.result();
  }));
}

}  // namespace rb::pg
