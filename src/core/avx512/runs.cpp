// Kernels on runs.
#ifdef __x86_64__

#include "core/avx512/vector.h"

namespace rb::avx512 {

namespace {

// Up to 16 runs, a 32-bit lane each. Lanes past the last run hold empty ones.
struct RunLanes {
  using Numbers = int32_t __attribute__((vector_size(64)));
  static constexpr size_t kCount = 16;

  [[AVX512]] RunLanes(Runs runs, size_t from)
      : real(static_cast<__mmask16>(first_lanes(runs.size() - from))) {
    const auto both = reinterpret_cast<Numbers>(_mm512_maskz_loadu_epi32(real, runs.data() + from));
    firsts = both & 0xffff;
    lengths = (both >> 16 & 0xffff) + reinterpret_cast<Numbers>(_mm512_maskz_set1_epi32(real, 1));
  }

  [[AVX512]] static uint32_t sum(Numbers numbers) {
    uint32_t total = 0;
    for (size_t i = 0; i < kCount; ++i) total += numbers[i];
    return total;
  }

  __mmask16 real;
  Numbers firsts;
  Numbers lengths;
};

[[AVX512]] bool are_apart(Runs runs) {
  __mmask16 touches = 0;
  for (size_t i = 1; i < runs.size(); i += RunLanes::kCount) {
    const RunLanes before(runs, i - 1);
    const RunLanes after(runs, i);
    touches |=
        _mm512_mask_cmple_epi32_mask(after.real, reinterpret_cast<Vector>(after.firsts),
                                     reinterpret_cast<Vector>(before.firsts + before.lengths));
  }
  return touches == 0;
}

[[AVX512]] uint32_t count_run_values(Runs runs) {
  RunLanes::Numbers counts{};
  for (size_t i = 0; i < runs.size(); i += RunLanes::kCount) counts += RunLanes(runs, i).lengths;
  return RunLanes::sum(counts);
}

// Gives the runs that begin by `last`, and drops those that also end by it.
[[AVX512]] inline Runs take_runs(Runs& runs, uint32_t last) {
  size_t count = 0;
  for (size_t more = RunLanes::kCount; more == RunLanes::kCount; count += more) {
    const RunLanes block(runs, count);
    more = std::popcount(_mm512_mask_cmple_epi32_mask(
        block.real, reinterpret_cast<Vector>(block.firsts), _mm512_set1_epi32(last)));
  }
  const Runs taken = runs.first(count);
  runs = runs.subspan(count - (count > 0 && taken.back().last() > last));
  return taken;
}

[[AVX512]] uint32_t count_common_runs(Runs left, Runs right) {
  if (left.size() < right.size()) std::swap(left, right);
  RunLanes::Numbers counts{};
  for (size_t i = 0; i < left.size() && !right.empty(); i += RunLanes::kCount) {
    const RunLanes block(left, i);
    const RunLanes::Numbers ends = block.firsts + block.lengths;
    const uint32_t last = left[std::min(i + RunLanes::kCount, left.size()) - 1].last();
    for (const Run run : take_runs(right, last)) {
      const auto first = RunLanes::Numbers{} + run.first.value;
      const auto end = first + (run.extra + 1);
      const auto shared = (ends < end ? ends : end) - (block.firsts > first ? block.firsts : first);
      counts += shared > 0 ? shared : 0;
    }
  }
  return RunLanes::sum(counts);
}

[[AVX512]] uint32_t filter_by_runs(Op op, Values values, Runs runs, Low* out) {
  const Mask invert = op == Op::AndNot ? ~Mask{} : 0;
  Low* next = out;
  for (size_t i = 0; i < values.size(); i += kLanes) {
    const Vector block = load_padded(values, i, Vector{});
    Mask inside = 0;
    for (const Run run : take_runs(runs, values[std::min(i + kLanes, values.size()) - 1])) {
      inside |= _mm512_cmple_epu16_mask(_mm512_sub_epi16(block, broadcast(run.first)),
                                        broadcast(run.extra));
    }
    next = emit(next, first_lanes(values.size() - i) & (inside ^ invert), block);
  }
  return next - out;
}

}  // namespace

void add_run_kernels(Kernels& table) {
  table.are_apart = are_apart;
  table.count_run_values = count_run_values;
  table.count_common_runs = count_common_runs;
  table.filter_by_runs = filter_by_runs;
}

}  // namespace rb::avx512

#endif
