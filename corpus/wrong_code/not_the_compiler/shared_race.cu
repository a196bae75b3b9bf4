// A barrier is missing.
#include <cstdio>

__global__ void reverse(int *values)
{
    __shared__ int tile[256];
    tile[threadIdx.x] = values[threadIdx.x] + threadIdx.x;
    values[threadIdx.x] = tile[255 - threadIdx.x];
}

int main()
{
    int *device, first;
    cudaMalloc(&device, 256 * sizeof(int));
    cudaMemset(device, 0, 256 * sizeof(int));
    reverse<<<1, 256>>>(device);
    cudaMemcpy(&first, device, sizeof first, cudaMemcpyDeviceToHost);
    std::printf("%d\n", first);
    return first != 255;
}
