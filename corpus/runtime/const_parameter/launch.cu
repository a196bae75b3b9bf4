#include <cstdio>

template <class T> __global__ void fill(T value, T* out);

int main() {
  int* out = nullptr;
  const bool has_device = cudaMalloc(&out, sizeof *out) == cudaSuccess;
  fill<<<1, 1>>>(7, out);
  std::puts(has_device ? "launched" : "launch returned, with no device");
  return 0;
}

template <class T> __global__ void fill(T const value, T* out) { *out = value; }
