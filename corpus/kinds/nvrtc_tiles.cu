// cureduce nvrtc_tiles.cu --nvrtc -- -std=c++20 -arch=sm_90 -default-device -I$CUDA/include/cccl -I$CUDA/include
// A kernel as a JIT would generate it: it finds the brightest pixel of each tile of an image.
#include <cuda/std/array>
#include <cuda/std/complex>
#include <cuda/std/limits>
#include <cuda/std/span>
#include <cuda/std/tuple>

namespace imaging {

struct Point {
    int row, col;
};

struct Peak {
    Point where;
};

template <class T, int Side> struct Tile {
    cuda::std::array<T, Side * Side> pixels;

    T &at(int row, int col) { return pixels[row * Side + col]; }

    void load(cuda::std::span<const cuda::std::complex<T>> image, int width, Point corner)
    {
        for (int row = 0; row < Side; row++)
            for (int col = 0; col < Side; col++)
                at(row, col) = cuda::std::norm(image[(corner.row + row) * width + corner.col + col]);
    }

    cuda::std::tuple<T, int> brightest() const
    {
        T best = cuda::std::numeric_limits<T>::lowest();
        int index = -1;
        for (int i = 0; i < Side * Side; i++)
            if (pixels[i] > best) {
                best = pixels[i];
                index = i;
            }
        return { best, index };
    }
};

} // namespace imaging

extern "C" __global__ void find_peaks(const cuda::std::complex<float> *image, int width, int height,
                                      float *levels, int *columns)
{
    using namespace imaging;
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    Tile<float, 4> tile;
    tile.load({ image, size_t(width) * height }, width, { id / (width / 4) * 4, id % (width / 4) * 4 });
    auto found = tile.brightest();
    int index = cuda::std::get<1>(found);
    Peak peak{ index >= 0 ? Point{ 3, index } : Point{} };
    levels[id] = cuda::std::get<0>(found);
    columns[id] = peak.where.col;
}
