// before
__device__ int f(int x) { return x * 2; } __global__ void k(int *p) { *p = f(*p) + f(1) + f(2); }
// after
__global__ void f(int x, int *out) { *out = x * 2; }
