// Monte Carlo pricing of an Asian option, with paths kept in half precision.
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/random.h>
#include <thrust/transform_reduce.h>

#include <cmath>
#include <cstdio>

namespace quant {

struct Contract {
  float spot, strike, rate, volatility, years;
  int fixings;
};

template <class Storage> struct RunningMean {
  Storage mean = 0;
  int count = 0;
  __device__ void add(float x) { mean += Storage((x - float(mean)) / float(++count)); }
};

template <class Storage> struct Payoff {
  Contract c;
  __device__ float operator()(unsigned path) const {
    thrust::minstd_rand engine(path * 2654435761u + 1);
    thrust::normal_distribution<float> normal;
    const float dt = c.years / c.fixings, drift = (c.rate - c.volatility * c.volatility / 2) * dt;
    RunningMean<Storage> average;
    float price = c.spot;
    for (int i = 0; i < c.fixings; ++i) average.add(price *= expf(drift + c.volatility * sqrtf(dt) * normal(engine)));
    return fmaxf(float(average.mean) - c.strike, 0.f);
  }
};

template <class Storage> float value(const Contract& c, unsigned paths) {
  const thrust::counting_iterator<unsigned> first(0);
  const float sum = thrust::transform_reduce(thrust::device, first, first + paths, Payoff<Storage>{c}, 0.f, thrust::plus<float>());
  return std::exp(-c.rate * c.years) * sum / paths;
}

}  // namespace quant

int main() {
  const quant::Contract contract{100, 105, 0.03f, 0.2f, 1, 52};
  std::printf("%g\n", quant::value<_Float16>(contract, 1 << 20));
}
