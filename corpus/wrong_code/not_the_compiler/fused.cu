// The determinant is 0 unless a product is fused with the subtraction.
#include <cstdio>

__global__ void determinant(float *m)
{
    m[4] = m[0] * m[3] - m[1] * m[2];
}

int main()
{
    float m[5] = {0.1f, 0.1f, 0.3f, 0.3f, 0}, *device;
    cudaMalloc(&device, sizeof m);
    cudaMemcpy(device, m, sizeof m, cudaMemcpyHostToDevice);
    determinant<<<1, 1>>>(device);
    cudaMemcpy(m, device, sizeof m, cudaMemcpyDeviceToHost);
    std::printf("determinant %g\n", m[4]);
}
