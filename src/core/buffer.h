// A growing array in the host's memory. Copies share the storage, and nothing frees it but
// release() or the host.
#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <type_traits>

#include "core/host.h"

namespace rb {

template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T> && std::is_trivially_destructible_v<T>);

 public:
  T* data() const { return data_; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }
  T& operator[](size_t index) const { return data_[index]; }
  T& back() const { return data_[size_ - 1]; }
  std::span<T> span() const { return {data_, size_}; }
  size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }

  void push(const T& value) {
    if (size_ == capacity_) [[unlikely]] {
      grow(size_ + 1);
    }
    data_[size_++] = value;
  }

  // Adds `count` uninitialized elements and returns the first.
  T* extend(size_t count) {
    resize(size_ + count);
    return end() - count;
  }

  void resize(size_t size) {
    if (size > capacity_) [[unlikely]] {
      grow(size);
    }
    size_ = size;
  }

  void reserve(size_t capacity) {
    if (capacity <= capacity_) return;
    const size_t bytes = capacity * sizeof(T);
    data_ = static_cast<T*>(data_ ? host::reallocate(data_, size_ * sizeof(T), bytes)
                                  : host::allocate(bytes));
    capacity_ = capacity;
  }

  void release() {
    if (data_) host::release(data_);
    *this = {};
  }

 private:
  // Powers of two are what the server's allocator hands out anyway.
  [[gnu::noinline]] void grow(size_t size) {
    reserve(std::bit_ceil(std::max<size_t>(size * sizeof(T), 64)) / sizeof(T));
  }

  T* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace rb
