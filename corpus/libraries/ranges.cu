// needs:
// flags: --expt-relaxed-constexpr
// headers: bits
#include <algorithm>
#include <ranges>
#include <span>
#include <vector>

struct Hit {
    int channel;
    float energy;
};

__global__ void sum_windows(std::span<const float> energies, float *sums)
{
    float sum = 0;
    std::ranges::take_view window(std::ranges::drop_view(energies, threadIdx.x), 4);
    for (float energy : std::ranges::reverse_view(window))
        sum = sum / 2 + energy;
    sums[threadIdx.x] = sum;
}

int main()
{
    std::vector<std::vector<Hit>> events{{{3, 1.5f}, {1, 0.1f}}, {{2, 4.f}, {7, 2.5f}}};
    std::vector<Hit> hits;
    auto loud = [](const Hit &hit) { return hit.energy > 0.5f; };
    std::ranges::copy(events | std::views::join | std::views::filter(loud), std::back_inserter(hits));
    std::ranges::sort(hits, {}, &Hit::channel);

    float *energies;
    cudaMallocManaged(&energies, 2 * hits.size() * sizeof(float));
    std::ranges::copy(hits | std::views::transform(&Hit::energy), energies);
    sum_windows<<<1, hits.size()>>>({energies, hits.size()}, energies + hits.size());
}
