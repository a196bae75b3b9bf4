// cureduce -- clang++-14 -x cuda -std=c++17 -O2 --cuda-device-only -nocudainc -nocudalib --cuda-gpu-arch=sm_70 -S clang_clock.cu
// Stamps samples with a fixed-point time. It needs no CUDA headers, which Clang 14 cannot read.
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))

#include <stdlib.h>

#include <array>
#include <chrono>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace telemetry {

using Seconds = std::chrono::duration<double>;

template <class Rep, long Scale> struct Fixed {
    Rep ticks;

    __host__ __device__ static constexpr Fixed from(Seconds time)
    {
        return { static_cast<Rep>(time.count() * Scale) };
    }
};

struct Sample {
    std::array<float, 4> channels;
    Seconds taken;
};

template <class Stamp> struct Record {
    Stamp stamp;
    float mean;
};

using Stamp = Fixed<__int128, 1000000000>;

__global__ void stamp_all(const Sample *samples, Record<Stamp> *records, int count, Seconds offset)
{
    for (int i = 0; i < count; i++) {
        float sum = 0;
        for (float value : samples[i].channels)
            sum += value;
        records[i] = { Stamp::from(samples[i].taken + offset), sum / samples[i].channels.size() };
    }
}

std::optional<std::tuple<std::string, double>> busiest(const std::map<std::string, std::vector<double>> &loads)
{
    std::optional<std::tuple<std::string, double>> best;
    for (const auto &[name, load] : loads) {
        double total = std::accumulate(load.begin(), load.end(), 0.0);
        if (!best || total > std::get<1>(*best))
            best = { name, total };
    }
    return best;
}

} // namespace telemetry
