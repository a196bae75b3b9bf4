// Joins neighbouring spans with a prefix scan.
#include <cub/device/device_scan.cuh>
#include <cuda/std/optional>
#include <thrust/iterator/transform_iterator.h>
#include <array>
namespace seg {
struct Span { int from, to; };
template <class Payload> struct Node { Payload span; };
struct Join {
  template <class N> __device__ N operator()(const N& a, const N& b) const {
    using P = decltype(a.span);
    N out{a.span.to >= b.span.from ? P{0, b.span.to} : P{}};
    return out;
  }
};
void build(Node<Span>* nodes, int count, void* scratch, size_t bytes, cudaStream_t stream) {
  cub::DeviceScan::InclusiveScan(scratch, bytes, nodes, nodes, Join{}, count, stream);
}
}
