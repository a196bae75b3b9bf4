// cureduce false_warning.cu --signature "loop is not reachable" -- -std=c++17
// The loop is reachable for every other width, so the warning is false.
#include <cuda/std/array>
#include <thrust/device_vector.h>
#include <thrust/transform_reduce.h>

template <int Width> struct Norm {
    using Row = cuda::std::array<float, Width>;

    __host__ __device__ float operator()(const Row &row) const
    {
        float sum = 0;
        if constexpr (Width == 1)
            return fabsf(row[0]);
        for (int i = 0; i < Width; i++)
            sum += row[i] * row[i];
        return sqrtf(sum);
    }
};

template <int Width> float longest(const thrust::device_vector<typename Norm<Width>::Row> &rows)
{
    return thrust::transform_reduce(rows.begin(), rows.end(), Norm<Width>(), 0.f, thrust::maximum<float>());
}

int main()
{
    thrust::device_vector<Norm<1>::Row> scalars(100);
    thrust::device_vector<Norm<3>::Row> vectors(100);
    return longest<1>(scalars) > longest<3>(vectors);
}
