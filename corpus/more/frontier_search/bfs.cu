// Breadth-first search, one warp to a vertex, with the next frontier compacted by a scan.
#include <cub/warp/warp_scan.cuh>
#include <cuda/atomic>
#include <cuda/std/type_traits>

#include <cstdio>
#include <vector>

namespace graph {

template <class Index> struct Range {
  Index first, last;
};
template <class Index> struct Visit {
  cuda::std::conditional_t<cuda::std::is_signed_v<Index>, Range<Index>, Range<long>> edges;
  int level;
  Index origin;
};

template <class Index> class Adjacency {
 public:
  Adjacency(const Index* offsets, const Index* targets) : offsets_(offsets), targets_(targets) {}
  __device__ Visit<Index> visit(Index vertex, int level) const {
    Visit<Index> v{vertex >= 0 ? Range<Index>{0, offsets_[vertex + 1] - offsets_[vertex]} : Range<Index>{}, level, offsets_[vertex]};
    return v;
  }
  __device__ Index target(Index edge) const { return targets_[edge]; }

 private:
  const Index *offsets_, *targets_;
};

template <class Index>
__global__ void expand(Adjacency<Index> g, const Index* frontier, Index* next, int* size, int* levels, int level) {
  using Scan = cub::WarpScan<int>;
  __shared__ typename Scan::TempStorage storage;
  const auto v = g.visit(frontier[blockIdx.x], level);
  for (Index base = v.edges.first; base < v.edges.last; base += 32) {
    const Index edge = base + threadIdx.x, to = edge < v.edges.last ? g.target(v.origin + edge) : -1;
    int unseen = -1, slot, total;
    const bool mine =
        to >= 0 && cuda::atomic_ref<int, cuda::thread_scope_device>(levels[to]).compare_exchange_strong(unseen, v.level + 1);
    Scan(storage).ExclusiveSum(int(mine), slot, total);
    const int start = __shfl_sync(~0u, threadIdx.x == 0 ? atomicAdd(size, total) : 0, 0);
    if (mine) next[start + slot] = to;
  }
}

}  // namespace graph

int main() {
  const int n = 1 << 12;
  int* memory;
  cudaMallocManaged(&memory, (6 * n + 2) * sizeof(int));
  int *offsets = memory, *targets = offsets + n + 1, *levels = targets + 2 * n, *now = levels + n, *next = now + n, *size = next + n;
  for (int v = 0; v <= n; ++v) offsets[v] = 2 * v;
  for (int e = 0; e < 2 * n; ++e) targets[e] = (e + 1) % n;
  std::fill(levels, levels + n, -1);
  levels[now[0] = 0] = 0;
  int level = 0;
  for (int count = 1; count > 0; count = *size, std::swap(now, next)) {
    *size = 0;
    graph::expand<<<count, 32>>>(graph::Adjacency<int>(offsets, targets), now, next, size, levels, level++);
    cudaDeviceSynchronize();
  }
  std::printf("%d levels\n", level);
}
