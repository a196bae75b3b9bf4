// needs: libfmt-dev
// flags: -DFMT_HEADER_ONLY -DFMT_USE_CONSTEXPR=1
// headers: fmt
#include <fmt/chrono.h>
#include <fmt/color.h>
#include <fmt/ranges.h>
#include <map>
#include <vector>

__global__ void count_digits(int *bins) { atomicAdd(&bins[threadIdx.x * threadIdx.x % 10], 1); }

int main()
{
    int *bins;
    cudaMallocManaged(&bins, 10 * sizeof(int));
    cudaMemset(bins, 0, 10 * sizeof(int));
    auto start = std::chrono::steady_clock::now();
    count_digits<<<1, 256>>>(bins);
    if (cudaError_t error = cudaDeviceSynchronize()) {
        fmt::print(stderr, fg(fmt::color::red), "failed: {}\n", cudaGetErrorString(error));
        return 1;
    }
    std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    std::map<std::string, std::vector<int>> launch{{"grid", {1}}, {"block", {256}}};
    fmt::print("{} took {:.3}\n{:>5}\n", launch, took, fmt::join(bins, bins + 10, " |"));
}
