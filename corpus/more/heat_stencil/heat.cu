// Explicit heat diffusion on a plate, with a stencil whose reach is a policy.
#include <cuda/std/array>
#include <cuda/std/mdspan>
#include <cuda/std/ratio>

#include <cstdio>
#include <numeric>
#include <vector>

namespace heat {

using Extents = cuda::std::dextents<int, 2>;
template <class T> using Plate = cuda::std::mdspan<T, Extents>;

template <int Order> struct Central {
  using reach = cuda::std::ratio<Order, 2>;
  static constexpr int points = 2 * reach::num / reach::den + 1;
  static constexpr __host__ __device__ cuda::std::array<float, points> weights() {
    cuda::std::array<float, points> w{};
    w[points / 2 - 1] = w[points / 2 + 1] = 1;
    w[points / 2] = -2;
    return w;
  }
};

template <class View> inline constexpr int rank_of = int(View::extents_type::rank());

template <class Scheme, class View> __global__ void diffuse(View before, View after, float rate) {
  constexpr int axes = rank_of<View>;
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const int edge = Scheme::points / 2;
  if (x < edge || y < edge || x >= before.extent(0) - edge || y >= before.extent(1) - edge) return;
  auto laplacian = [&]<class S>(float (&line)[axes][S::points]) {
    constexpr auto w = S::weights();
    float sum = 0;
    for (int k = 0; k < S::points; ++k) sum += w[k] * (line[0][k] + line[1][k]);
    return sum;
  };
  float samples[axes][Scheme::points];
  for (int k = 0; k < Scheme::points; ++k) {
    samples[0][k] = before(x + k - edge, y);
    samples[1][k] = before(x, y + k - edge);
  }
  after(x, y) = before(x, y) + rate * laplacian.template operator()<Scheme>(samples);
}

}  // namespace heat

int main() {
  const int side = 512;
  float* cells;
  cudaMallocManaged(&cells, 2 * side * side * sizeof(float));
  heat::Plate<float> now(cells, side, side), next(cells + side * side, side, side);
  now(side / 2, side / 2) = 1000;
  for (int step = 0; step < 200; ++step) {
    heat::diffuse<heat::Central<2>><<<dim3(side / 16, side / 16), dim3(16, 16)>>>(now, next, 0.2f);
    std::swap(now, next);
  }
  cudaDeviceSynchronize();
  std::vector<float> copy(now.data_handle(), now.data_handle() + now.size());
  std::printf("total heat %g\n", std::accumulate(copy.begin(), copy.end(), 0.0));
}
