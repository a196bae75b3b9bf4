// needs: conda cutlass=4.3
// flags: -I$PACKAGES/cutlass/include --expt-relaxed-constexpr
// headers: cute cutlass
#include <cute/tensor.hpp>

using namespace cute;

template <class Source, class Target> __global__ void transpose(Source source, Target target)
{
    auto staging = composition(Swizzle<5, 0, 5>{}, Layout<Shape<_32, _32>, Stride<_32, _1>>{});
    __shared__ float buffer[32 * 32];
    Tensor shared = make_tensor(make_smem_ptr(buffer), staging);
    Tensor from = local_tile(source, Shape<_32, _32>{}, make_coord(blockIdx.x, blockIdx.y));
    Tensor to = local_tile(target, Shape<_32, _32>{}, make_coord(blockIdx.x, blockIdx.y));

    auto readers = make_layout(Shape<_8, _32>{}, LayoutRight{});
    auto writers = make_layout(Shape<_32, _8>{}, LayoutLeft{});
    copy(local_partition(from, readers, threadIdx.x), local_partition(shared, readers, threadIdx.x));
    __syncthreads();
    copy(local_partition(shared, writers, threadIdx.x), local_partition(to, writers, threadIdx.x));
}

int main()
{
    const int rows = 512, columns = 256;
    float *in, *out;
    cudaMalloc(&in, rows * columns * sizeof(float));
    cudaMalloc(&out, rows * columns * sizeof(float));
    Tensor source = make_tensor(make_gmem_ptr(in), make_shape(rows, columns), LayoutRight{});
    Tensor target = make_tensor(make_gmem_ptr(out), make_shape(rows, columns), LayoutLeft{});
    transpose<<<dim3(rows / 32, columns / 32), 256>>>(source, target);
}
