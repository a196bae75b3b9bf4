// before
__global__ void __launch_bounds__(32) k() { __shared__ int x; }
// after
__global__ void k() { __shared__ int x; }
// after
__global__ void __launch_bounds__(32) k() { int x; }
