// needs: libtbb-dev
// flags:
// headers: oneapi
#include <oneapi/tbb/concurrent_vector.h>
#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_sort.h>

__global__ void square(float *batch) { batch[threadIdx.x] *= batch[threadIdx.x]; }

int main()
{
    const int batches = 64, size = 256;
    float *samples;
    cudaMalloc(&samples, batches * size * sizeof(float));
    tbb::enumerable_thread_specific<cudaStream_t> streams([] {
        cudaStream_t stream;
        cudaStreamCreate(&stream);
        return stream;
    });
    tbb::concurrent_vector<int> failed;
    tbb::parallel_for(tbb::blocked_range<int>(0, batches), [&](const tbb::blocked_range<int> &range) {
        for (int batch = range.begin(); batch != range.end(); batch++) {
            square<<<1, size, 0, streams.local()>>>(samples + batch * size);
            if (cudaStreamSynchronize(streams.local()) != cudaSuccess)
                failed.push_back(batch);
        }
    });
    streams.combine_each(cudaStreamDestroy);
    tbb::parallel_sort(failed.begin(), failed.end());
    return failed.empty() ? 0 : failed.front() + 1;
}
