// Probes a hash table, with a clock read in inline PTX for its statistics.
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/iterator/zip_iterator.h>
#include <cuda/std/bit>
#include <cstdint>

#define READ_SLOT(type, letter, into) asm volatile("{\n\t.param .b32 ticks;\n\t" "ld.param." #type " %0, [ticks];\n\t}" : "=" #letter(into))
namespace join {
struct Murmur {
  __host__ __device__ std::uint32_t operator()(std::uint32_t h) const {
    h = cuda::std::rotl(h * 0xcc9e2d51u, 15) * 0x1b873593u;
    return h ^ h >> 16;
  }
};
template <class Hash, bool Timed> struct Table {
  const std::uint32_t* keys;
  std::uint32_t mask;
  __device__ std::uint32_t seed() const {
    std::uint32_t value = 0;
    if constexpr (Timed) READ_SLOT(u32, r, value);
    return value;
  }
  template <class Row> __device__ bool operator()(const Row& row) const {
    for (std::uint32_t at = Hash{}(thrust::get<0>(row) + seed()) & mask; keys[at]; at = (at + 1) & mask)
      if (keys[at] == thrust::get<0>(row)) return thrust::get<1>(row) > 0;
    return false;
  }
};
long matches(const thrust::device_vector<std::uint32_t>& table, const thrust::device_vector<std::uint32_t>& keys,
             const thrust::device_vector<float>& prices) {
  auto rows = thrust::make_zip_iterator(keys.begin(), prices.begin());
  return thrust::count_if(rows, rows + keys.size(), Table<Murmur, true>{table.data().get(), std::uint32_t(table.size() - 1)});
}
}  // namespace join
