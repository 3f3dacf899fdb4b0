// ANALYZE: the standard statistics, which pass over large values, and then a profile.
#include "pg/call.h"
#include "pg/statistics.h"
#include "statistics/survey.h"

namespace rb::pg {

namespace {

struct Analysis {
  Width width;
  AnalyzeAttrComputeStatsFunc standard;
  void* standard_data;
};

void compute_statistics(VacAttrStats* stats, AnalyzeAttrFetchFunc fetch, int sampled,
                        double total) {
  auto* analysis = static_cast<Analysis*>(stats->extra_data);
  stats->extra_data = analysis->standard_data;
  analysis->standard(stats, fetch, sampled, total);
  stats->extra_data = analysis;
  if (!stats->stats_valid || stats->stanullfrac == 1) return;

  Survey survey(sampled, total, statistics_target(*stats));
  const auto pass = [&](void (Survey::*step)(const Bitmap&)) {
    for (int row = 0; row < sampled; ++row) {
      analyze_delay_point();
      bool is_null = false;
      const Datum value = fetch(stats, row, &is_null);
      if (is_null) continue;
      Operand operand(value, analysis->width, Operand::Lifetime::Own);
      (survey.*step)(operand.bitmap());
      operand.close();
    }
  };
  pass(&Survey::nominate);
  survey.close_nominations();
  pass(&Survey::count);
  store_profile(survey.finish(), analysis->width, *stats);
}

}  // namespace

SQL_FUNCTION(roaringbitmap_typanalyze, roaringbitmap64_typanalyze) {
  auto* stats = call.pointer<VacAttrStats>(0);
  if (!std_typanalyze(stats)) return BoolGetDatum(false);
  stats->extra_data = create<Analysis>(
      CurrentMemoryContext, Analysis{call.width, stats->compute_stats, stats->extra_data});
  stats->compute_stats = compute_statistics;
  return BoolGetDatum(true);
}

}  // namespace rb::pg
