// The gain is set on one path only.
#include <cstdio>

__global__ void scale(int *values, int mode)
{
    int gain;
    if (mode > 1)
        gain = 7;
    values[threadIdx.x] = values[threadIdx.x] * gain + 1;
}

int main()
{
    int *device, value = 3;
    cudaMalloc(&device, sizeof value);
    cudaMemcpy(device, &value, sizeof value, cudaMemcpyHostToDevice);
    scale<<<1, 1>>>(device, 0);
    cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
    std::printf("%d\n", value);
}
