// The support functions of an aggregate that has a setting, the same in every row, and gathers
// several sets. Its state flattens to a Bundle.
//
// `Content` has:
//   Content(Bytes setting, Width)   which validates the setting
//   kSettingName, setting()
//   set_count(), add(number, bitmap), set(number)
//   settle()                        after which set() and result() allocate nothing that it keeps
//   result()
#pragma once

#include "formats/armor.h"
#include "pg/state.h"
#include "toolkit/bundle.h"

namespace rb::pg {

template <class Content>
void require_setting(const Content& content, Bytes setting) {
  if (!std::ranges::equal(content.setting(), setting)) [[unlikely]] {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("%s must be the same in all rows of a group", Content::kSettingName));
  }
}

template <class Content>
class Bundled {
 public:
  // Adds the bitmap in `argument` to the set that `choose(content)` names. If that is none, the
  // bitmap is not read.
  template <class Choose>
  static Datum step(Call& call, Bytes setting, int argument, Choose choose) {
    Expanded& state = writable(call, setting);
    if (const std::optional<size_t> number = choose(state.content())) {
      const Bitmap& row = call.bitmap(argument);
      state.change([&](Content& content) { content.add(*number, row); });
    }
    return state.datum();
  }

  static Datum merge(const Call& call) {
    if (call.is_null(1)) return unchanged_state(call);
    const Bundle other(call.whole(1), call.width);
    Expanded& state = writable(call, other.setting);
    state.change([&](Content& content) { absorb(content, other); });
    return state.datum();
  }

  static Datum result(const Call& call) {
    // Settling leaves the sets as they are, so a read-only state allows it.
    if (Expanded* state = Expanded::from(call.datum(0))) {
      state->change([](Content& content) { content.settle(); });
      return to_datum(state->content().result());
    }
    const Bundle flat(call.whole(0), call.width);
    Content content(flat.setting, call.width);
    absorb(content, flat);
    content.settle();
    return to_datum(content.result());
  }

  static Datum input(const Call& call) {
    const Blob bytes = formats::parse_armored(DatumGetCString(call.datum(0)));
    const Bundle bundle(bytes.bytes(), call.width);
    bundle.require_count(Content(bundle.setting, call.width).set_count());
    bundle.validate();
    return to_datum(bytes);
  }

 private:
  struct Flattening : Content {
    Flattening(Bytes setting, Width width) : Content(setting, width) {}

    Blob flatten() {
      this->settle();
      Blob bundle;
      append_piece(bundle, this->setting());
      for (size_t number = 0; number < this->set_count(); ++number) {
        host::check_interrupts();
        Blob set = this->set(number);
        append_piece(bundle, set.bytes());
        set.release();
      }
      return bundle;
    }
  };
  using Expanded = State<Flattening>;

  static void absorb(Content& content, const Bundle& bundle) {
    require_setting(content, bundle.setting);
    bundle.require_count(content.set_count());
    for (size_t number = 0; const Bitmap& set : bundle.bitmaps) {
      host::check_interrupts();
      content.add(number++, set);
    }
  }

  static Expanded& writable(const Call& call, Bytes setting) {
    if (!call.is_null(0)) {
      if (Expanded* state = Expanded::writable_from(call.datum(0))) {
        require_setting(state->content(), setting);
        return *state;
      }
    }
    MemoryContext context = expanded_state_context(call);
    Expanded* state = in_context(
        context, [&] { return create<Expanded>(context, context, setting, call.width); });
    if (!call.is_null(0)) {
      const Bundle so_far(call.whole(0), call.width);
      state->change([&](Content& content) { absorb(content, so_far); });
    }
    return *state;
  }
};

// The state of the moving mode, for window frames whose start moves. It never leaves the process.
template <class Content>
struct Frame {
  // The executor forbids a NULL state here, so one is made even for a row that is skipped.
  static Frame& of(const Call& call) {
    if (call.is_null(0)) return *create<Frame>(state_context(call));
    return *call.pointer<Frame>(0);
  }

  Content& admit_row(const Call& call, Bytes setting) {
    if (!content) in_context(state_context(call), [&] { content.emplace(setting, call.width); });
    require_setting(*content, setting);
    ++rows;
    return *content;
  }

  Datum datum() { return PointerGetDatum(this); }

  std::optional<Content> content;
  uint64_t rows = 0;
};

}  // namespace rb::pg
