// cureduce shared_data.cu --signature "too much shared data" -- -arch=sm_80
// The sort's storage and the histogram each fit a block, but not together.
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_store.cuh>

template <class Key, int Threads, int Items> __global__ void sort_and_count(Key *keys, unsigned *counts)
{
    using Sort = cub::BlockRadixSort<Key, Threads, Items>;
    __shared__ typename Sort::TempStorage storage;
    __shared__ unsigned histogram[4096];
    Key own[Items];
    Key *tile = keys + blockIdx.x * Threads * Items;
    cub::LoadDirectBlocked(threadIdx.x, tile, own);
    Sort(storage).Sort(own);
    for (Key key : own)
        atomicAdd(&histogram[key % 4096], 1u);
    __syncthreads();
    cub::StoreDirectBlocked(threadIdx.x, tile, own);
    counts[threadIdx.x] = histogram[threadIdx.x];
}

void launch(unsigned long long *keys, unsigned *counts, int tiles)
{
    sort_and_count<unsigned long long, 256, 20><<<tiles, 256>>>(keys, counts);
}
