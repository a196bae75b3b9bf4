// Threads add to their bins without atomics.
#include <cstdio>
#include <vector>

__global__ void count(const int *values, int *bins, int n)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        bins[values[i] % 4] += 1;
}

int main()
{
    const int n = 1 << 16;
    std::vector<int> values(n), bins(4);
    for (int i = 0; i < n; i++)
        values[i] = i * 7;
    int *device;
    cudaMalloc(&device, (n + 4) * sizeof(int));
    cudaMemcpy(device, values.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(device + n, 0, 4 * sizeof(int));
    count<<<8, 128>>>(device, device + n, n);
    cudaMemcpy(bins.data(), device + n, 4 * sizeof(int), cudaMemcpyDeviceToHost);
    std::printf("counted %d\n", bins[0] + bins[1] + bins[2] + bins[3]);
}
