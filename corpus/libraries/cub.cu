// needs:
// flags:
// headers: cub
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/device/device_reduce.cuh>

__global__ void sorted_running_sums(int *lengths)
{
    using Sort = cub::BlockRadixSort<int, 128, 4>;
    using Scan = cub::BlockScan<int, 128>;
    __shared__ union {
        Sort::TempStorage sort;
        Scan::TempStorage scan;
    } scratch;
    int mine[4], *tile = lengths + blockIdx.x * 512;
    cub::LoadDirectBlocked(threadIdx.x, tile, mine);
    Sort(scratch.sort).Sort(mine);
    __syncthreads();
    Scan(scratch.scan).InclusiveSum(mine, mine);
    cub::StoreDirectBlocked(threadIdx.x, tile, mine);
}

int main()
{
    const int count = 8 * 512;
    int *lengths;
    cudaMalloc(&lengths, (count + 1) * sizeof(int));
    sorted_running_sums<<<8, 128>>>(lengths);
    void *scratch = nullptr;
    size_t bytes = 0;
    cub::DeviceReduce::Max(scratch, bytes, lengths, lengths + count, count);
    cudaMalloc(&scratch, bytes);
    return cub::DeviceReduce::Max(scratch, bytes, lengths, lengths + count, count);
}
