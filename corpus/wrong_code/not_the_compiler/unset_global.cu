// The totals are never cleared.
#include <cstdio>

__global__ void add(int *totals)
{
    totals[threadIdx.x] += threadIdx.x;
}

int main()
{
    int *device, last;
    cudaMalloc(&device, 32 * sizeof(int));
    add<<<1, 32>>>(device);
    cudaMemcpy(&last, device + 31, sizeof last, cudaMemcpyDeviceToHost);
    std::printf("%d\n", last);
}
