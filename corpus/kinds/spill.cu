// cureduce spill.cu --signature "[1-9]\d* bytes spill stores" -- -arch=sm_80 -Xptxas -v
// The launch bounds leave each thread too few registers for its filter's taps.
#include <cub/block/block_reduce.cuh>
#include <cuda/std/array>

constexpr int THREADS = 1024, TAPS = 48;

struct Filter {
    cuda::std::array<float, TAPS> state;

    __device__ float step(const float *weights, float sample)
    {
        float sum = 0;
#pragma unroll
        for (int i = TAPS - 1; i > 0; i--) {
            state[i] = state[i - 1];
            sum += state[i] * weights[i];
        }
        state[0] = sample;
        return sum;
    }
};

__global__ void __launch_bounds__(THREADS, 2)
    energy(const float *samples, int length, const float *weights, float *totals)
{
    using Reduce = cub::BlockReduce<float, THREADS>;
    __shared__ Reduce::TempStorage storage;
    Filter filter{};
    float own = 0;
    for (int t = 0; t < length; t++) {
        float y = filter.step(weights, samples[t * THREADS + threadIdx.x]);
        own += y * y;
    }
    float total = Reduce(storage).Sum(own);
    if (threadIdx.x == 0)
        totals[blockIdx.x] = total;
}
