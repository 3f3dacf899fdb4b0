#include "pg/statistics.h"

#include "core/lookup.h"
#include "pg/call.h"
#include "statistics/coverage.h"

extern "C" {
#include <access/htup_details.h>
#include <catalog/pg_statistic.h>
#include <utils/lsyscache.h>
#include <utils/typcache.h>
}

namespace rb::pg {

namespace {

void store_slot(VacAttrStats& stats, int16 kind, Width width, std::span<const Member> members,
                std::span<const float> numbers, std::initializer_list<double> more_numbers) {
  // The standard statistics take three of the five slots at most.
  const auto slot = std::find(stats.stakind, std::end(stats.stakind), 0) - stats.stakind;
  const TypeCacheEntry* type = lookup_type_cache(member_type(width), TYPECACHE_EQ_OPR);
  stats.stakind[slot] = kind;
  stats.staop[slot] = type->eq_opr;
  stats.statypid[slot] = type->type_id;
  stats.statyplen[slot] = type->typlen;
  stats.statypbyval[slot] = type->typbyval;
  stats.statypalign[slot] = type->typalign;

  in_context(stats.anl_context, [&] {
    stats.numvalues[slot] = static_cast<int>(members.size());
    stats.stavalues[slot] = palloc_array(Datum, members.size());
    std::transform(members.begin(), members.end(), stats.stavalues[slot],
                   [=](Member member) { return member_datum(member, width); });

    stats.numnumbers[slot] = static_cast<int>(numbers.size() + more_numbers.size());
    stats.stanumbers[slot] = palloc_array(float4, stats.numnumbers[slot]);
    std::copy(more_numbers.begin(), more_numbers.end(),
              std::copy(numbers.begin(), numbers.end(), stats.stanumbers[slot]));
  });
}

// The same histogram in a few buckets.
std::span<const Member> coarsened(std::span<const Member> bounds) {
  constexpr size_t kBuckets = 4;
  if (bounds.size() <= kBuckets) return bounds;
  const std::span fewer{palloc_array(Member, kBuckets + 1), kBuckets + 1};
  for (size_t i = 0; i <= kBuckets; ++i) fewer[i] = bounds[i * (bounds.size() - 1) / kBuckets];
  return fewer;
}

// The share of a histogram's values, of which `distinct` differ, that are in `set`.
double share_of_histogram(const Bitmap& set, std::span<const Member> bounds, double distinct) {
  const Member top = max_member(set.width);
  const double buckets = static_cast<double>(bounds.size() - 1);
  Guesses guesses;
  for (size_t i = 1; i < bounds.size(); ++i) {
    const Member last = bounds[i];
    const Member first = (bounds[i - 1] + (i > 1 && bounds[i - 1] != last)) & top;
    // The bounds ascend as signed numbers, so the bucket that holds 0 wraps around.
    const auto count = static_cast<double>(first <= last ? count_in_range(set, {first, last})
                                                         : count_in_range(set, {first, top}) +
                                                               count_in_range(set, {0, last}));
    const double room = static_cast<double>((last - first) & top) + 1;
    guesses.if_all_occur += std::min(count / distinct, 1 / buckets);
    guesses.if_anywhere += count / room / buckets;
  }
  return coverage(set, bounds, guesses);
}

}  // namespace

void store_profile(const Profile& profile, Width width, VacAttrStats& stats) {
  store_slot(stats, STATISTIC_KIND_MCELEM, width, profile.common, profile.frequencies,
             {profile.recurrence, profile.one_bitmap});
  Buffer<Member> members;
  members.push(profile.extent.first);
  members.push(profile.extent.last);
  for (const Member member : profile.others) members.push(member);
  store_slot(stats, STATISTIC_KIND_DECHIST, width, members.span(), profile.sizes,
             {profile.mean_size});
}

Statistics::Statistics(PlannerInfo* root, Node* expression, Oid function) {
  examine_variable(root, expression, 0, &variable_);
  visible_ =
      HeapTupleIsValid(variable_.statsTuple) && statistic_proc_security_check(&variable_, function);
}

void Statistics::close() { ReleaseVariableStats(variable_); }

std::span<const float> Statistics::numbers(int kind) const {
  AttStatsSlot slot{};
  if (visible_)
    get_attstatsslot(&slot, variable_.statsTuple, kind, InvalidOid, ATTSTATSSLOT_NUMBERS);
  return {slot.numbers, static_cast<size_t>(slot.nnumbers)};
}

std::span<const Member> Statistics::members(int kind, Width width) const {
  AttStatsSlot slot{};
  if (visible_)
    get_attstatsslot(&slot, variable_.statsTuple, kind, InvalidOid, ATTSTATSSLOT_VALUES);
  const std::span found{palloc_array(Member, slot.nvalues), static_cast<size_t>(slot.nvalues)};
  const int16 size = get_typlen(slot.valuetype);
  std::transform(slot.values, slot.values + slot.nvalues, found.begin(), [=](Datum value) {
    if (size == 8) return from_signed(DatumGetInt64(value), width);
    return from_signed(size == 4 ? DatumGetInt32(value) : DatumGetInt16(value), width);
  });
  free_attstatsslot(&slot);
  return found;
}

double Statistics::share_not_null() const {
  if (!HeapTupleIsValid(variable_.statsTuple)) return 1;
  return 1 - reinterpret_cast<Form_pg_statistic>(GETSTRUCT(variable_.statsTuple))->stanullfrac;
}

double Statistics::distinct_values() {
  bool is_default = false;
  return get_variable_numdistinct(&variable_, &is_default);
}

std::optional<Profile> Statistics::profile(Width width) const {
  const auto sizes = numbers(STATISTIC_KIND_DECHIST);
  const auto frequencies = numbers(STATISTIC_KIND_MCELEM);
  if (sizes.size() < 3 || frequencies.size() < 2) return {};
  const size_t count = frequencies.size() - 2;
  const auto sample = members(STATISTIC_KIND_DECHIST, width);
  // With no common members there is no array of values, and to ask for it is an error.
  const auto common = count > 0 ? members(STATISTIC_KIND_MCELEM, width) : std::span<const Member>{};
  if (sample.size() < 2 || common.size() != count) return {};
  return Profile{.common = common,
                 .frequencies = frequencies.first(count),
                 .others = sample.subspan(2),
                 .recurrence = frequencies[count],
                 .one_bitmap = frequencies[count + 1],
                 .extent = {sample[0], sample[1]},
                 .sizes = sizes.first(sizes.size() - 1),
                 .mean_size = sizes.back()};
}

double Statistics::share_in(const Bitmap& set) {
  const auto common = members(STATISTIC_KIND_MCV, set.width);
  const auto frequencies = numbers(STATISTIC_KIND_MCV);
  double share = 0;
  double rest = share_not_null();
  auto other_members = static_cast<double>(cardinality(set));
  for (size_t i = 0; i < std::min(common.size(), frequencies.size()); ++i) {
    rest -= frequencies[i];
    if (contains(set, common[i])) {
      share += frequencies[i];
      --other_members;
    }
  }
  const double distinct = std::max(distinct_values() - static_cast<double>(common.size()), 1.0);
  auto bounds = members(STATISTIC_KIND_HISTOGRAM, set.width);
  if (!set.source.in_memory()) bounds = coarsened(bounds);
  const double of_rest = bounds.size() < 2 ? std::min(other_members / distinct, 1.0)
                                           : share_of_histogram(set, bounds, distinct);
  return share + std::max(rest, 0.0) * of_rest;
}

}  // namespace rb::pg
