#include "statistics/survey.h"

#include <algorithm>

#include "core/arithmetic.h"
#include "core/lookup.h"
#include "core/search.h"
#include "core/sort.h"
#include "statistics/spaced_sample.h"

namespace rb {

namespace {

constexpr size_t kLargeBytes = size_t{32} * 1024;
constexpr size_t kKeysOfLarge = 8;
constexpr uint32_t kNominations = 1'000'000;
constexpr uint32_t kProbes = 1000;
constexpr uint32_t kCommonPerDetail = 10;

// Fewer sightings in a part of the table say little about a member's frequency.
constexpr uint32_t kReliableCount = 10;

bool is_large(const Bitmap& bitmap) { return bitmap.source.size() > kLargeBytes; }

constexpr auto by_member = [](const auto& a, const auto& b) { return a.member < b.member; };

template <class Tally>
Tally* find(std::span<Tally> tallies, Member member) {
  const size_t index = count_leading(tallies, [=](Tally other) { return other.member < member; });
  return index < tallies.size() && tallies[index].member == member ? &tallies[index] : nullptr;
}

// Keeps those with the highest counts, in ascending order of member.
template <class Tally>
void keep_top(Buffer<Tally>& tallies, size_t most) {
  if (tallies.size() > most) {
    std::nth_element(tallies.begin(), tallies.begin() + most, tallies.end(),
                     [](Tally a, Tally b) { return a.count > b.count; });
    tallies.resize(most);
  }
  std::sort(tallies.begin(), tallies.end(), by_member);
}

template <class Tally>
void add_ascending(Buffer<Tally>& tallies, Member member) {
  if (tallies.empty() || tallies.back().member != member) tallies.push({member, 0});
  ++tallies.back().count;
}

}  // namespace

Survey::Survey(uint32_t sampled, double population, uint32_t detail)
    : sampled_(sampled), population_(population), detail_(std::max(detail, 2U)) {}

// Steps of the golden ratio spread more evenly than random numbers do.
uint64_t Survey::next_below(uint64_t bound) {
  dice_ += kGoldenStep;
  return scale(dice_, bound);
}

void Survey::nominate(const Bitmap& bitmap) {
  const uint64_t size = cardinality(bitmap);
  sizes_.push(static_cast<float>(size));
  const std::optional<Member> last = largest_member(bitmap);
  if (!last) return;
  extent_.last = std::max(extent_.last, *last);
  visit_sample(bitmap, {0, 1, 1},
               [&](Member first) { extent_.first = std::min(extent_.first, first); });

  const auto among = [&](uint64_t first, uint64_t length, uint32_t most) {
    return Sample{first, length, static_cast<uint32_t>(std::min<uint64_t>(most, length)),
                  next_below(length)};
  };
  const auto add = [&](Member member) { nominees_.push(member); };
  const uint32_t quota = std::clamp(kNominations / sampled_, 4U, 2000U);
  Sample sample = among(0, size, quota);
  if (is_large(bitmap)) {
    // Two stretches: the first, where the popular members of a dictionary are, and any other.
    any_large_ = true;
    const uint64_t length = std::min<uint64_t>(size, quota / 2);
    visit_sample(bitmap, among(0, length, quota), add);
    sample = among(next_below(size - length + 1), length, quota);
  }
  visit_sample(bitmap, sample, add);

  sample = among(sample.first, sample.length, kProbes / sampled_ + 1);
  visit_sample(bitmap, sample, [&](Member member) {
    probes_.push({member, static_cast<double>(size) / sample.count});
  });
}

void Survey::choose_keys() {
  for (const Member member : nominees_) add_ascending(keys_, key_of(member));
  keep_top(keys_, kKeysOfLarge);
}

// Draws by weight, among those that will be looked for in every bitmap.
void Survey::choose_probes() {
  double total = 0;
  for (Probe& probe : probes_) {
    if (any_large_ && !find(keys_.span(), key_of(probe.member))) probe.weight = 0;
    total += probe.weight;
  }
  Buffer<Probe> chosen;
  double due = 0;
  for (const Probe probe : probes_) {
    if (probe.weight == 0) continue;
    due += probe.weight * kProbes / total;
    if (due < 1) continue;
    chosen.push({probe.member, due});
    due = 0;
  }
  probes_.release();
  probes_ = chosen;
}

void Survey::close_nominations() {
  sort(nominees_.span());
  for (const Member member : nominees_) add_ascending(watched_, member);
  keep_top(watched_, size_t{2} * kCommonPerDetail * detail_);
  choose_keys();
  const size_t step = probes_.size() / kProbes + 1;
  for (size_t i = 0; i < probes_.size(); i += step) sample_.push(probes_[i].member);
  choose_probes();
  nominees_.release();

  for (Tally& tally : watched_) tally.count = 0;
  for (const Probe probe : probes_) watched_.push({probe.member, 0});
  std::sort(watched_.begin(), watched_.end(), by_member);
  const auto* end = std::unique(watched_.begin(), watched_.end(),
                                [](Tally a, Tally b) { return a.member == b.member; });
  watched_.resize(end - watched_.begin());
}

void Survey::count_container(const Cursor& cursor) {
  const Key key = cursor.key();
  std::span watched = watched_.span();
  watched =
      watched.subspan(count_leading(watched, [=](Tally t) { return key_of(t.member) < key; }));
  if (watched.empty() || key_of(watched[0].member) != key) return;
  watched = watched.first(count_leading(watched, [=](Tally t) { return key_of(t.member) == key; }));

  const Container container = cursor.container();
  if (container.kind == Kind::Array && container.cardinality < watched.size()) {
    for (const uint16_t value : container.values()) {
      if (Tally* tally = find(watched, member_of(key, value))) ++tally->count;
    }
  } else {
    for (Tally& tally : watched) tally.count += contains(container, low_of(tally.member));
  }
}

void Survey::count(const Bitmap& bitmap) {
  Cursor cursor(bitmap);
  if (!is_large(bitmap)) {
    for (; !cursor.done(); cursor.next()) count_container(cursor);
    return;
  }
  for (const Tally key : keys_) {
    cursor.seek(key.member);
    if (cursor.key() == key.member) count_container(cursor);
  }
}

// The bitmap that a probe came from is left out, for it is sure to hold it.
double Survey::recurrence(std::span<const Tally> common) const {
  double sightings = 0;
  double chances = 0;
  for (const Probe probe : probes_) {
    if (find(common, probe.member)) continue;
    sightings += probe.weight * (find(watched_.span(), probe.member)->count - 1);
    chances += probe.weight * static_cast<double>(sizes_.size() - 1);
  }
  return chances > 0 ? sightings / chances : 0;
}

Profile Survey::finish() {
  const size_t rows = sizes_.size();
  Buffer<Tally> common;
  for (const Tally tally : watched_) {
    if (tally.count >= (population_ > sampled_ ? kReliableCount : 2)) common.push(tally);
  }
  keep_top(common, size_t{kCommonPerDetail} * detail_);
  const double other = recurrence(common.span());
  const auto* others_end = std::remove_if(sample_.begin(), sample_.end(), [&](Member member) {
    return find(common.span(), member) != nullptr;
  });

  Buffer<Member> members;
  Buffer<float> frequencies;
  for (const Tally tally : common) {
    const double frequency = tally.count / static_cast<double>(rows);
    // A count that left out the large bitmaps is of use only if it is high even so.
    if (any_large_ && !find(keys_.span(), key_of(tally.member)) && frequency < other) continue;
    members.push(tally.member);
    frequencies.push(static_cast<float>(frequency));
  }

  std::sort(sizes_.begin(), sizes_.end());
  Buffer<float> quantiles;
  for (size_t i = 0; i < detail_; ++i) quantiles.push(sizes_[i * (rows - 1) / (detail_ - 1)]);
  double total = 0;
  for (const float size : sizes_) total += size;

  return {.common = members.span(),
          .frequencies = frequencies.span(),
          .others = {sample_.begin(), others_end},
          .recurrence = other,
          .one_bitmap = 1 / std::max(population_ * static_cast<double>(rows) / sampled_, 1.0),
          .extent = extent_,
          .sizes = quantiles.span(),
          .mean_size = total / static_cast<double>(rows)};
}

}  // namespace rb
