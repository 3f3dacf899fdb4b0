#include "pg/variable.h"

#include "core/algebra.h"
#include "core/journal.h"

extern "C" {
#include <access/detoast.h>
#include <nodes/primnodes.h>
#include <optimizer/optimizer.h>
#include <utils/expandeddatum.h>
}

namespace rb::pg::variable {

namespace {

// The server may only lend a variable's value, and deletes it once it has the new one. So the two
// are versions that share a journal, which belongs to neither and goes with the last of them.
struct SharedJournal : Journal {
  explicit SharedJournal(const Journal& journal) : Journal(journal) {}

  // Of what `make` returns.
  template <class Make>
  static SharedJournal* begin(Make make) {
    MemoryContext memory =
        AllocSetContextCreate(CurrentMemoryContext, "roaringbitmap journal", ALLOCSET_SMALL_SIZES);
    return create<SharedJournal>(memory, in_context(memory, make));
  }

  MemoryContext memory() { return GetMemoryChunkContext(this); }

  // Until then it is a child of the context in which it began, so that an error strands nothing.
  void hold() {
    if (holders++ == 0) MemoryContextSetParent(memory(), TopMemoryContext);
  }
  void let_go() {
    if (--holders == 0) MemoryContextDelete(memory());
  }

  size_t holders = 0;
};

class Version {
 public:
  // The latest of `journal`.
  static Datum of(SharedJournal* journal) {
    MemoryContext memory =
        AllocSetContextCreate(CurrentMemoryContext, "roaringbitmap variable", ALLOCSET_SMALL_SIZES);
    return EOHPGetRWDatum(&create<Version>(memory, memory, journal)->header_);
  }

  static Version* from(Datum datum, Width width) {
    if (!VARATT_IS_EXTERNAL_EXPANDED(DatumGetPointer(datum))) return nullptr;
    auto* version = reinterpret_cast<Version*>(DatumGetEOHP(datum));
    if (version->header_.eoh_methods != &kMethods) return nullptr;
    return version->journal_->base().width == width ? version : nullptr;
  }

  Version(MemoryContext memory, SharedJournal* journal)
      : on_delete_{[](void* self) { static_cast<Version*>(self)->journal_->let_go(); }, this},
        journal_(journal),
        length_(journal->length()) {
    EOH_init_header(&header_, &kMethods, memory);
    MemoryContextRegisterResetCallback(memory, &on_delete_);
    journal->hold();
  }

  size_t size_of_base() const { return journal_->base().source.size(); }

  // The next version, unless the journal declines or another has already gone on from this one.
  std::optional<Datum> then(Op op, const Bitmap& change) {
    const auto append = [&] { return journal_->try_append(op, change); };
    if (length_ != journal_->length() || !in_context(journal_->memory(), append)) return {};
    return of(journal_);
  }

  // Moves to a journal of its own if it has changes, which happens once at most.
  const Bitmap& bitmap() {
    if (length_ > 0) {
      SharedJournal* fresh = SharedJournal::begin([&] { return journal_->replay(length_); });
      fresh->hold();
      std::exchange(journal_, fresh)->let_go();
      length_ = 0;
    }
    return journal_->base();
  }

 private:
  static Size flat_size(ExpandedObjectHeader* header) {
    return VARHDRSZ + reinterpret_cast<Version*>(header)->bitmap().source.size();
  }

  static void flatten_into(ExpandedObjectHeader* header, void* out, Size size) {
    SET_VARSIZE(out, size);
    reinterpret_cast<Version*>(header)->bitmap().source.copy(0, size - VARHDRSZ,
                                                             static_cast<uint8_t*>(out) + VARHDRSZ);
  }

  static constexpr ExpandedObjectMethods kMethods{flat_size, flatten_into};

  ExpandedObjectHeader header_;
  MemoryContextCallback on_delete_;
  SharedJournal* journal_;
  size_t length_;
};

}  // namespace

size_t size_if_variable(const Call& call, int number) {
  const Version* version = Version::from(call.datum(number), call.width);
  const auto* parameter = reinterpret_cast<const Param*>(call.expression(number));
  const bool is_given = parameter && IsA(parameter, Param) && parameter->paramkind == PARAM_EXTERN;
  if (!version && !is_given) return 0;

  // Beside a column, the result is a query's, which no variable takes over.
  if (parameter && contain_var_clause(call.fcinfo->flinfo->fn_expr)) return 0;
  return version ? version->size_of_base() : toast_raw_datum_size(call.datum(number));
}

Datum edit(Call& call, int number, Op op, const Bitmap& change) {
  Version* version = Version::from(call.datum(number), call.width);
  if (const auto next = version ? version->then(op, change) : std::nullopt) return *next;

  // Reading leaves a version with an empty journal.
  const Bitmap& before = call.bitmap(number);
  if (const auto next = version ? version->then(op, change) : std::nullopt) return *next;
  return Version::of(
      SharedJournal::begin([&] { return Journal(combine(op, before, change), call.width); }));
}

const Bitmap* read(varlena* value, Width width) {
  Version* version = Version::from(PointerGetDatum(value), width);
  return version ? &version->bitmap() : nullptr;
}

}  // namespace rb::pg::variable
