// Layer normalization, with the accumulator's type taken from a table of traits.
#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cuda/std/tuple>
#include <cuda/std/type_traits>
#include <cuda_bf16.h>
#include <stdexcept>
#include <variant>

namespace nn {
enum class Precision { full, brain, half };
using Accumulators = cuda::std::tuple<double, float, _Float16>;
template <Precision P> using accumulator_t = cuda::std::tuple_element_t<int(P), Accumulators>;

template <class A> struct Moments { A sum, squares; };
struct Merge {
  template <class A> __device__ Moments<A> operator()(Moments<A> a, Moments<A> b) const { return {A(a.sum + b.sum), A(a.squares + b.squares)}; }
};

template <Precision P, int Threads, int Items> __global__ __launch_bounds__(Threads) void normalize(float* rows, int width) {
  using A = accumulator_t<P>;
  using Load = cub::BlockLoad<float, Threads, Items, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Reduce = cub::BlockReduce<Moments<A>, Threads>;
  __shared__ union { typename Load::TempStorage load; typename Reduce::TempStorage reduce; } shared;
  float items[Items];
  Load(shared.load).Load(rows + blockIdx.x * width, items, width, 0.f);
  Moments<A> mine{};
  for (float item : items) mine = Merge{}(mine, Moments<A>{A(item), A(item * item)});
  __syncthreads();
  const auto all = Reduce(shared.reduce).Reduce(mine, Merge{});
  if (threadIdx.x == 0) rows[blockIdx.x * width] = float(all.sum) * rsqrtf(float(all.squares));
}

template <Precision P> using Tag = cuda::std::integral_constant<Precision, P>;
using Choice = std::variant<Tag<Precision::full>, Tag<Precision::brain>, Tag<Precision::half>>;
void layer_norm(Choice choice, float* rows, int height, int width, cudaStream_t stream) {
  if (width > 1024) throw std::invalid_argument("rows are too wide");
  std::visit([&](auto tag) { normalize<decltype(tag)::value, 128, 8><<<height, 128, 0, stream>>>(rows, width); }, choice);
}
}  // namespace nn
