// before
__global__ void k(int *p) { *p = 1; }
int main() { int *q; cudaMalloc(&q, 4); k<<<1, 1>>>(q); q[0]; cudaFree(q); }
// after
__managed__ int q;
__global__ void k(int *p) { *p = 1; }
int main() { k<<<1, 1>>>(&q); (&q)[0]; }
// after
__global__ void k(int *p) { *p = 1; }
__managed__ int q;
int main() { k<<<1, 1>>>(&q); (&q)[0]; }
