// The boundary of a SQL function: its entry points, arguments and result.
#pragma once

#include "pg/operand.h"

extern "C" {
#include <catalog/pg_type_d.h>
}

namespace rb::pg {

constexpr Oid member_type(Width width) { return width == Width::Bits64 ? INT8OID : INT4OID; }

inline Member member_from(Datum datum, Width width) {
  return width == Width::Bits64 ? DatumGetInt64(datum) : DatumGetUInt32(datum);
}

inline Datum member_datum(Member member, Width width) {
  const int64_t value = to_signed(member, width);
  return width == Width::Bits64 ? Int64GetDatum(value) : Int32GetDatum(static_cast<int32>(value));
}

inline std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Of a call of a function or an operator; NIL for any other node.
const List* arguments_of(const Node* call);

class Call {
 public:
  Call(FunctionCallInfo info, Width bits) : fcinfo(info), width(bits) {}

  // Each opens an argument, eight at most in a call. They share buffers with all other calls,
  // so a function that runs SQL, or that has more bitmaps, opens Operands of its own.
  const Bitmap& bitmap(int number) { return bitmap(number, width); }
  const Bitmap& bitmap(int number, Width its_width) {
    Bitmap& opened = open(number, its_width, Operand::Lifetime::Call);
    if (opened.source.size() >= kMinSizeToExpectMore && !opened.verified) {
      expect_more(number, opened);
    }
    return opened;
  }
  const Source& bytes(int number) {
    const Source& source = open(number, width, Operand::Lifetime::Own).source;
    if (source.size() >= kMinSizeToExpectMore) read_ahead(source);
    return source;
  }

  // The node of the plan that gives an argument, or null.
  const Node* expression(int number) const;

  Datum datum(int number) const { return PG_GETARG_DATUM(number); }
  template <class T>
  T* pointer(int number) const {
    return reinterpret_cast<T*>(PG_GETARG_POINTER(number));
  }

  // Of a text or other value that is read whole.
  Bytes whole(int number) const { return Operand::bytes_of(PG_GETARG_VARLENA_PP(number)); }
  std::string_view text(int number) const { return as_text(whole(number)); }

  Member member(int number) const { return to_member(PG_GETARG_DATUM(number)); }
  int64_t bigint(int number) const { return PG_GETARG_INT64(number); }
  bool is_null(int number) const { return PG_ARGISNULL(number); }

  Member to_member(Datum datum) const { return member_from(datum, width); }

  Datum member_result(std::optional<Member> member) const {
    return member ? member_datum(*member, width) : null();
  }

  Datum null() const { PG_RETURN_NULL(); }

  Datum finish(Datum result) {
    for (int i = 0; i < open_count_; ++i) operands_[i].operand.close();
    return result;
  }

  const FunctionCallInfo fcinfo;
  const Width width;

 private:
  // Shorter values are quick to check, and their rows close enough for the processor to prefetch.
  static constexpr size_t kMinSizeToExpectMore = 128;
  static constexpr int kMaxOperands = 8;

  Bitmap& open(int number, Width its_width, Operand::Lifetime lifetime) {
    Assert(open_count_ < kMaxOperands);
    auto* operand = new (&operands_[open_count_].operand)
        Operand(PG_GETARG_DATUM(number), its_width, lifetime, windows[open_count_]);
    ++open_count_;
    return operand->bitmap();
  }

  // The next call will have this value again, or that of the next row.
  void expect_more(int number, Bitmap& bitmap) const;
  void read_ahead(const Source& source) const;
  void prepare_constant(int number, Bitmap& bitmap) const;

  // Allocating these afresh would cost page faults in every call.
  alignas(64) static uint8_t windows[kMaxOperands][Source::kWindowSize];

  union Room {
    Room() {}  // NOLINT(modernize-use-equals-default): left uninitialized
    Operand operand;
  };
  Room operands_[kMaxOperands];
  int open_count_ = 0;
};

static_assert(std::is_trivially_destructible_v<Call>, "errors jump over it");

inline Datum to_datum(uint64_t count) { return Int64GetDatum(static_cast<int64>(count)); }

}  // namespace rb::pg

// Exports `symbol`, which calls `Datum body(Call&)`.
#define SQL_ENTRY(symbol, body, width)                                 \
  extern "C" {                                                         \
  _Pragma("GCC visibility push(default)") PG_FUNCTION_INFO_V1(symbol); \
  Datum symbol(PG_FUNCTION_ARGS) {                                     \
    ::rb::pg::Call call(fcinfo, width);                                \
    return call.finish(body(call));                                    \
  }                                                                    \
  _Pragma("GCC visibility pop")                                        \
  }

// Begins the one body, of a `Call& call`, that serves a function at both widths.
#define SQL_FUNCTION(symbol32, symbol64)                     \
  static inline Datum symbol32##_body(::rb::pg::Call& call); \
  SQL_ENTRY(symbol32, symbol32##_body, ::rb::Width::Bits32)  \
  SQL_ENTRY(symbol64, symbol32##_body, ::rb::Width::Bits64)  \
  static Datum symbol32##_body(::rb::pg::Call& call)
