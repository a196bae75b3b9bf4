// Propagates satellites between observations that carry their own units of time.
#include <chrono>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstdio>
#include <memory>
#include <numbers>
#include <valarray>
#include <vector>

namespace orbit {

template <class Rep> using Seconds = std::chrono::duration<Rep>;
template <class Rep> using Store = std::allocator_traits<std::allocator<Seconds<Rep>>>;

// Whether these could be the arguments of a point on the orbit.
template <class... Parts>
constexpr bool makes_a_point(Parts...) requires requires(Parts... parts) { std::polar(parts...); } {
  return true;
}

template <class Rep> struct Observation {
  typename Store<Rep>::value_type at;
  std::complex<Rep> position;
};

template <class Rep> __global__ void advance(Rep* phase, const Rep* rate, Rep dt, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) phase[i] = fmod(phase[i] + rate[i] * dt, Rep(6.283185307179586));
}

template <std::floating_point Rep> int substeps(Rep gap) {
  static_assert(makes_a_point(Rep(1), Rep(0)));
  return 1 + int(gap / (sizeof(Rep) < 8 ? 10 : 60));
}

template <class Rep> Rep residual(const std::vector<Observation<Rep>>& track, Rep* phase, const Rep* rate) {
  std::valarray<Rep> errors(track.size());
  for (std::size_t i = 1; i < track.size(); ++i) {
    const auto gap = track[i].at - track[i - 1].at;
    const int steps = substeps(gap.count());
    for (int s = 0; s < steps; ++s) advance<<<1, 1>>>(phase, rate, gap.count() / steps, 1);
    cudaDeviceSynchronize();
    errors[i] = std::abs(track[i].position - std::polar(Rep(1), *phase));
  }
  return std::sqrt((errors * errors).sum());
}

}  // namespace orbit

int main() {
  std::vector<orbit::Observation<float>> track;
  for (int i = 0; i < 50; ++i) track.push_back({orbit::Seconds<float>(90.f * i), std::polar(1.f, 0.1f * i)});
  float* state;
  cudaMallocManaged(&state, 2 * sizeof(float));
  state[1] = 2 * std::numbers::pi_v<float> / 5600;
  std::printf("residual %g\n", orbit::residual(track, state, state + 1));
}
