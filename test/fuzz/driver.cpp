#include "core/kernels.h"
#include "fuzz/target.h"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names these
extern "C" {

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  if (seed % 64 == 0) {
    rb::test::Random random(seed);
    const rb::test::ByteString sample = rb::test::sample_input(random);
    rb::test::release_all();
    if (sample.size() <= max_size) return std::ranges::copy(sample, data).out - data;
  }
  return LLVMFuzzerMutate(data, size, max_size);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  rb::choose_kernels(static_cast<rb::Simd>(size % 3));
  if (const auto raised = rb::test::raised_by([&] { rb::test::check_input({data, size}); })) {
    ADD_FAILURE() << raised->message << '\n' << raised->detail;
  }
  if (testing::Test::HasFailure()) std::abort();
  rb::test::release_all();
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
