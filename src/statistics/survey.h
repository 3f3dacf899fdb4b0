// Makes the profile of a column from a sample of its bitmaps, in two passes over them.
//
// In the first, each bitmap nominates some of its members. The second counts the bitmaps that hold
// the members most often nominated, and a random few, which tell how frequent the rest are.
// Neither reads more than a few containers of a large bitmap.
#pragma once

#include "core/buffer.h"
#include "core/cursor.h"
#include "statistics/profile.h"

namespace rb {

class Survey {
 public:
  // `sampled` of the column's `population` bitmaps will be shown. `detail` is the number of
  // quantiles wanted, and a tenth of the number of common members.
  Survey(uint32_t sampled, double population, uint32_t detail);

  void nominate(const Bitmap& bitmap);
  void close_nominations();
  void count(const Bitmap& bitmap);

  // It points into memory from the host, and lists the common members in ascending order.
  Profile finish();

 private:
  struct Tally {
    Member member;
    uint32_t count;
  };

  struct Probe {
    Member member;
    double weight;  // how many members it stands for
  };

  uint64_t next_below(uint64_t bound);
  void choose_keys();
  void choose_probes();
  void count_container(const Cursor& cursor);
  double recurrence(std::span<const Tally> common) const;

  uint32_t sampled_;
  double population_;
  uint32_t detail_;
  uint64_t dice_ = 0;

  Buffer<float> sizes_;
  Range extent_{UINT64_MAX, 0};
  bool any_large_ = false;

  Buffer<Member> nominees_;
  Buffer<Member> sample_;
  Buffer<Probe> probes_;
  Buffer<Tally> keys_;     // the only ones that are read in large bitmaps, ascending
  Buffer<Tally> watched_;  // ascending
};

}  // namespace rb
