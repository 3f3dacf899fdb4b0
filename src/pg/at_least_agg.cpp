// The support functions of rb_at_least_agg(bitmap, k).
#include "pg/bundled.h"
#include "toolkit/counts.h"

namespace rb::pg {

namespace {

enum Argument { kBitmap = 1, kK };

// k, as the bytes of a setting.
struct Threshold {
  static constexpr const char* kSettingName = "k";

  explicit Threshold(const Call& call) : k(DatumGetInt32(call.datum(kK))) {}

  explicit Threshold(Bytes setting) {
    if (setting.size() != sizeof k) fail_invalid_state("It does not begin with k.");
    k = load<int32>(setting.data());
    if (k < 1) {
      ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
              errmsg("k must be at least 1, not %d", k));
    }
  }

  Bytes setting() const { return {reinterpret_cast<const uint8_t*>(&k), sizeof k}; }

  int32 k;
};

struct CappedCounts : Threshold {
  CappedCounts(Bytes setting, Width width) : Threshold(setting), counts(k, width) {}

  size_t set_count() const { return counts.digit_count(); }
  void add(size_t digit, const Bitmap& bitmap) {
    digit == 0 ? counts.add_soon(bitmap) : counts.add(bitmap, digit);
  }
  Blob set(size_t digit) const { return counts.digit(digit); }
  void settle() { counts.settle(); }
  Blob result() const { return counts.at_least(k); }

  Counts counts;
};

// A row can only be taken out of counts that have no cap.
struct ExactCounts : Threshold {
  ExactCounts(Bytes setting, Width width) : Threshold(setting), counts(INT64_MAX, width) {}

  Counts counts;
  uint64_t departed = 0;
};

using AtLeast = Bundled<CappedCounts>;
using AtLeastFrame = Frame<ExactCounts>;

bool skips_row(const Call& call) { return call.is_null(kBitmap) || call.is_null(kK); }

}  // namespace

SQL_FUNCTION(roaringbitmap_at_least_state_in, roaringbitmap64_at_least_state_in) {
  return AtLeast::input(call);
}

SQL_FUNCTION(rb_at_least_step, rb64_at_least_step) {
  if (skips_row(call)) return unchanged_state(call);
  return AtLeast::step(call, Threshold(call).setting(), kBitmap,
                       [](const CappedCounts&) { return size_t{0}; });
}

SQL_FUNCTION(rb_at_least_merge, rb64_at_least_merge) { return AtLeast::merge(call); }
SQL_FUNCTION(rb_at_least_result, rb64_at_least_result) { return AtLeast::result(call); }

SQL_FUNCTION(rb_at_least_enter, rb64_at_least_enter) {
  AtLeastFrame& frame = AtLeastFrame::of(call);
  if (skips_row(call)) return frame.datum();
  Counts& counts = frame.admit_row(call, Threshold(call).setting()).counts;
  const Bitmap& row = call.bitmap(kBitmap);
  in_context(state_context(call), [&] { counts.add(row); });
  return frame.datum();
}

// Counts keep a place for every key that they have seen. So whenever the frame has turned over a
// few times, NULL has the executor start it afresh.
SQL_FUNCTION(rb_at_least_leave, rb64_at_least_leave) {
  constexpr uint64_t kTurnovers = 2;
  AtLeastFrame& frame = AtLeastFrame::of(call);
  if (skips_row(call)) return frame.datum();
  if (!frame.content || ++frame.content->departed > kTurnovers * frame.rows) return call.null();
  --frame.rows;
  Counts& counts = frame.content->counts;
  const Bitmap& row = call.bitmap(kBitmap);
  in_context(state_context(call), [&] { counts.remove(row); });
  return frame.datum();
}

SQL_FUNCTION(rb_at_least_window_result, rb64_at_least_window_result) {
  const AtLeastFrame& frame = AtLeastFrame::of(call);
  if (!frame.content || frame.rows == 0) return call.null();
  return to_datum(frame.content->counts.at_least(frame.content->k));
}

}  // namespace rb::pg
