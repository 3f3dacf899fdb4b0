#include "unit/encoding.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace rb::test {

namespace {

using Members = std::span<const Member>;

// Cuts the members where they differ above their low `bits`.
std::vector<Members> split(Members members, int bits) {
  std::vector<Members> parts;
  for (auto from = members.begin(); from != members.end();) {
    const auto to = std::upper_bound(from, members.end(), *from | ((Member{1} << bits) - 1));
    parts.emplace_back(from, to);
    from = to;
  }
  return parts;
}

void put(ByteString& out, uint64_t value, int size) {
  const size_t at = out.size();
  out.resize(at + size);
  std::memcpy(&out[at], &value, size);
}

ByteString encode_runs(Members members) {
  ByteString out = encode_container(members, Kind::Runs);
  const size_t count = out.size() / 4;
  out.insert(out.begin(), {static_cast<uint8_t>(count), static_cast<uint8_t>(count >> 8)});
  return out;
}

ByteString encode_without_runs(Members members) {
  return encode_container(members, members.size() <= 4096 ? Kind::Array : Kind::Bitset);
}

void encode_bucket(Members members, Form form, ByteString& out) {
  const std::vector<Members> parts = split(members, 16);
  std::vector<ByteString> payloads;
  ByteString flags((parts.size() + 7) / 8);
  bool with_runs = false;
  for (size_t i = 0; i < parts.size(); ++i) {
    ByteString runs = encode_runs(parts[i]);
    ByteString other = encode_without_runs(parts[i]);
    const bool as_runs = form == Form::AllRuns || (form == Form::Alternating && i % 2 == 0) ||
                         (form == Form::Smallest && runs.size() < other.size());
    payloads.push_back(std::move(as_runs ? runs : other));
    flags[i / 8] |= as_runs << i % 8;
    with_runs |= as_runs;
  }

  const size_t start = out.size();
  if (with_runs) {
    put(out, 12347 | (parts.size() - 1) << 16, 4);
    out.insert(out.end(), flags.begin(), flags.end());
  } else {
    put(out, 12346 | parts.size() << 32, 8);
  }
  for (const Members part : parts) put(out, low_of(key_of(part[0])) | (part.size() - 1) << 16, 4);
  if (!with_runs || parts.size() >= 4) {
    size_t offset = out.size() - start + 4 * parts.size();
    for (const ByteString& payload : payloads) {
      put(out, offset, 4);
      offset += payload.size();
    }
  }
  for (const ByteString& payload : payloads) out.insert(out.end(), payload.begin(), payload.end());
}

}  // namespace

void damage(Random& random, ByteString& bytes) {
  for (uint64_t left = random.size(4); left > 0 && !bytes.empty(); --left) {
    const size_t at = random.one_in(3) ? random.below(bytes.size()) : random.size(bytes.size()) - 1;
    switch (random.below(10)) {
      case 0: bytes.resize(random.one_in(2) ? at : bytes.size() - 1 - at); break;
      case 1: bytes.resize(bytes.size() + random.size(9000), random.bits()); break;
      case 2: std::fill_n(&bytes[at], std::min<size_t>(2, bytes.size() - at), 0xff); break;
      case 3: std::fill_n(&bytes[at], std::min<size_t>(2, bytes.size() - at), 0); break;
      case 4: bytes[at] = random.bits(); break;
      case 5: bytes[at] ^= 1 << random.below(8); break;
      default: bytes[at] += random.among({-1, 1});
    }
  }
}

ByteString encode_container(Members members, Kind kind) {
  ByteString out(kind == Kind::Bitset ? 8192 : 4 * members.size());
  uint8_t* next = out.data();
  for (size_t first = 0, i = 0; i < members.size(); ++i) {
    const uint16_t low = low_of(members[i]);
    if (kind == Kind::Bitset) {
      out[low / 8] |= 1 << low % 8;
    } else if (kind == Kind::Array) {
      store(std::exchange(next, next + 2), low);
    } else if (i + 1 == members.size() || members[i + 1] != members[i] + 1) {
      store<uint32_t>(std::exchange(next, next + 4), low_of(members[first]) | (i - first) << 16);
      first = i + 1;
    }
  }
  if (kind != Kind::Bitset) out.resize(next - out.data());
  return out;
}

ByteString encode(const Set& set, Width width, Form form) {
  ByteString out;
  if (width == Width::Bits32) {
    encode_bucket(set, form, out);
    return out;
  }
  const std::vector<Members> buckets = split(set, 32);
  put(out, buckets.size(), 8);
  for (const Members bucket : buckets) {
    put(out, bucket[0] >> 32, 4);
    encode_bucket(bucket, form, out);
  }
  return out;
}

}  // namespace rb::test
