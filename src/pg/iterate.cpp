// A bitmap's members as rows.
#include "core/descent.h"
#include "core/listing.h"
#include "pg/rows.h"

namespace rb::pg {

namespace {

class Ascent {
 public:
  explicit Ascent(const Bitmap& bitmap) : listing_(bitmap) {}

  std::optional<Member> next() {
    if (rest_.empty()) [[unlikely]] {
      if (!listing_.advance()) return {};
      rest_ = listing_.values();
    }
    const Member member = listing_.base() + rest_.front();
    rest_ = rest_.subspan(1);
    return member;
  }

 private:
  Listing listing_;
  Values rest_;
};

template <class Order>
struct MemberRows : RowSource, Order {
  explicit MemberRows(const Call& call) : RowSource(call), Order(operand.bitmap()) {}

  static Datum row(const Call& call, Member member) { return call.member_result(member); }
};

}  // namespace

SQL_FUNCTION(rb_iterate, rb64_iterate) { return next_row<MemberRows<Ascent>>(call); }

SQL_FUNCTION(rb_iterate_decrement, rb64_iterate_decrement) {
  return next_row<MemberRows<Descent>>(call);
}

}  // namespace rb::pg
