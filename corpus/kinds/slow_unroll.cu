// cureduce slow_unroll.cu --slower-by 5 --good-flags -G -- -arch=sm_80
// Solves a small linear system in each thread. The optimizer takes seconds over the unrolled elimination.
#include <cuda/std/array>
#include <cuda/std/cmath>
#include <cuda/std/span>

template <int N> struct System {
    cuda::std::array<cuda::std::array<float, N>, N> matrix;

    __device__ void load(cuda::std::span<const float> values)
    {
        for (int i = 0; i < N * N; i++)
            matrix[i / N][i % N] = values[i];
    }

    __device__ void eliminate()
    {
#pragma unroll
        for (int pivot = 0; pivot < N; pivot++)
#pragma unroll
            for (int row = 0; row < N; row++)
#pragma unroll
                for (int col = 0; col < N; col++)
                    if (row > pivot && col > pivot)
                        matrix[row][col] -= matrix[row][pivot] * matrix[pivot][col];
    }

    __device__ float log_determinant() const
    {
        float sum = 0;
        for (int i = 0; i < N; i++)
            sum += cuda::std::log(cuda::std::abs(matrix[i][i]));
        return sum;
    }
};

__global__ void determinants(const float *values, float *results)
{
    constexpr int N = 24;
    System<N> system;
    system.load({ values + threadIdx.x * N * N, N * N });
    system.eliminate();
    results[threadIdx.x] = system.log_determinant();
}
