// An old-style block sum: the last warp runs with neither volatile nor __syncwarp.
#include <cstdio>
#include <vector>
__global__ void block_sum(const int *in, int *out)
{
    extern __shared__ int s[];
    unsigned t = threadIdx.x;
    s[t] = in[blockIdx.x * blockDim.x + t];
    __syncthreads();
    for (unsigned k = blockDim.x / 2; k > 32; k >>= 1) {
        if (t < k) s[t] += s[t + k];
        __syncthreads();
    }
    if (t < 32) {
        s[t] += s[t + 32];
        s[t] += s[t + 16];
        s[t] += s[t + 8];
        s[t] += s[t + 4];
        s[t] += s[t + 2];
        s[t] += s[t + 1];
    }
    if (t == 0) out[blockIdx.x] = s[0];
}
int main()
{
    const int blocks = 16, n = blocks * 256;
    std::vector<int> v(n), part(blocks);
    long want = 0, got = 0;
    for (int i = 0; i < n; i++) want += v[i] = i * 37 % 101;
    int *in, *out;
    if (cudaMalloc(&in, n * 4) != cudaSuccess) { puts("no device"); return 2; }
    cudaMalloc(&out, blocks * 4);
    cudaMemcpy(in, v.data(), n * 4, cudaMemcpyHostToDevice);
    block_sum<<<blocks, 256, 256 * 4>>>(in, out);
    cudaMemcpy(part.data(), out, blocks * 4, cudaMemcpyDeviceToHost);
    for (int p : part) got += p;
    printf("sum %ld, expected %ld\n", got, want);
    return got != want;
}
