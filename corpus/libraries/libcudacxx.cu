// needs:
// flags:
// headers: cuda cooperative_groups
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/std/mdspan>
#include <cuda/std/tuple>
#include <cuda/std/variant>

namespace cg = cooperative_groups;
using Image = cuda::std::mdspan<float, cuda::std::dextents<int, 2>>;
using Gain = cuda::std::variant<int, float>;

__global__ void total_light(Image image, cuda::std::tuple<Gain, float> exposure, float *total)
{
    __shared__ float row[128];
    __shared__ cuda::barrier<cuda::thread_scope_block> loaded;
    auto block = cg::this_thread_block();
    if (block.thread_rank() == 0)
        init(&loaded, block.size());
    block.sync();
    cuda::memcpy_async(block, row, &image(blockIdx.x, 0), sizeof row, loaded);
    loaded.arrive_and_wait();

    auto [gain, black] = exposure;
    float light = (row[threadIdx.x] - black) * cuda::std::visit([](auto g) { return float(g); }, gain);
    auto warp = cg::tiled_partition<32>(block);
    light = cg::reduce(warp, light, cg::plus<float>());
    if (warp.thread_rank() == 0)
        cuda::atomic_ref<float, cuda::thread_scope_device>(*total).fetch_add(light, cuda::memory_order_relaxed);
}

int main()
{
    float *pixels;
    cudaMalloc(&pixels, (64 * 128 + 1) * sizeof(float));
    total_light<<<64, 128>>>(Image(pixels, 64, 128), {Gain(1.5f), 0.02f}, pixels + 64 * 128);
}
