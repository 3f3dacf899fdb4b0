// Takes fields from the front of outside bytes.
#pragma once

#include <optional>

#include "core/source.h"

namespace rb::formats {

// Keeps the first problem, and yields zeros past the end. So a parser may read several fields
// before it looks, but must look in any loop whose length the bytes decide.
class Reader {
 public:
  explicit Reader(const Source& source) : source_(source) {}

  const Source& source() const { return source_; }
  size_t position() const { return position_; }
  size_t remaining() const { return source_.size() - position_; }

  Problem problem() const { return problem_; }
  bool ok() const { return problem_ == nullptr; }

  std::nullopt_t refuse(Problem problem) {
    if (ok()) problem_ = problem;
    return std::nullopt;
  }

  // Whether `size` more bytes are there. It is a problem if they are not.
  bool expect(uint64_t size) {
    if (size > remaining()) refuse(kTruncated);
    return ok();
  }

  void skip(uint64_t size) {
    if (expect(size)) position_ += size;
  }

  template <class T>
  T take() {
    if (!expect(sizeof(T))) return T{};
    position_ += sizeof(T);
    return load<T>(source_.read(position_ - sizeof(T), sizeof(T)));
  }

  // Unsigned LEB128.
  uint64_t take_varint() {
    uint64_t value = 0;
    for (int shift = 0; shift < 63; shift += 7) {
      const auto byte = take<uint8_t>();
      value |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    refuse("A count or length goes on for more than 9 bytes.");
    return 0;
  }

 private:
  const Source& source_;
  size_t position_ = 0;
  Problem problem_ = nullptr;
};

}  // namespace rb::formats
