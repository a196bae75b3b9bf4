// Applies three-level (qutrit) gates to a state vector.
#include <cooperative_groups.h>
#include <cuda/std/complex>
#include <cuda/std/span>
#include <cuda/std/tuple>

#include <bitset>
#include <iostream>
#include <sstream>

namespace qudit {

using Amplitude = cuda::std::complex<float>;
using Triple = cuda::std::tuple<Amplitude, Amplitude, Amplitude>;

template <class Scalar> struct Gate {
  Scalar m[3][3];

  static __host__ __device__ Triple multiply(auto a00, auto a01, auto a02, auto a10, auto a11, auto a12, auto a20,
                                             auto a21, auto a22, auto x, auto y, auto z) {
    return {a00 * x + a01 * y + a02 * z, a10 * x + a11 * y + a12 * z, a20 * x + a21 * y + a22 * z};
  }
  __host__ __device__ Triple operator()(const Triple& v) const {
    return cuda::std::apply(
        [this](auto... xs) { return multiply(m[0][0], m[0][1], m[0][2], m[1][0], m[1][1], m[1][2], m[2][0], m[2][1], m[2][2], xs...); }, v);
  }
};

template <class G> __global__ void apply(G gate, cuda::std::span<Amplitude> state, unsigned stride) {
  const unsigned i = cooperative_groups::this_grid().thread_rank();
  if (3 * i >= state.size()) return;
  const unsigned at = i / stride * 3 * stride + i % stride;
  auto slots = cuda::std::tie(state[at], state[at + stride], state[at + 2 * stride]);
  slots = gate(Triple(slots));
}

Gate<Amplitude> fourier() {
  Gate<Amplitude> g;
  for (int r = 0; r < 3; ++r)
    for (int c = 0; c < 3; ++c) g.m[r][c] = cuda::std::polar(0.57735f, 2.0944f * r * c);
  return g;
}

}  // namespace qudit

int main() {
  const unsigned size = 6561;
  qudit::Amplitude* state;
  cudaMallocManaged(&state, size * sizeof *state);
  state[0] = 1;
  for (unsigned stride = 1; stride < size; stride *= 3) qudit::apply<<<9, 256>>>(qudit::fourier(), {state, size}, stride);
  cudaDeviceSynchronize();
  std::ostringstream line;
  line << std::bitset<13>(size) << ' ' << cuda::std::norm(state[1]);
  std::cout << line.str() << '\n';
}
