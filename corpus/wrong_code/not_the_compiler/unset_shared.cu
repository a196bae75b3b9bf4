// Half of the tile is never written.
#include <cstdio>

__global__ void smooth(int *values)
{
    __shared__ int tile[64];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    values[threadIdx.x] = tile[threadIdx.x] + tile[threadIdx.x + 1];
}

int main()
{
    int *device, last;
    cudaMalloc(&device, 32 * sizeof(int));
    smooth<<<1, 32>>>(device);
    cudaMemcpy(&last, device + 31, sizeof last, cudaMemcpyDeviceToHost);
    std::printf("%d\n", last);
    return last != 63;
}
