// before
__device__ __forceinline__ void f() {}
// after
__device__ inline __attribute__((noinline)) void f() {}
// before
__global__ void f() {}
// nothing
