// needs:
// flags: --expt-relaxed-constexpr
// headers: bits
#include <atomic>
#include <chrono>
#include <future>
#include <thread>

using namespace std::chrono_literals;

__global__ void to_ticks(long *ticks, std::chrono::microseconds period)
{
    auto due = period * threadIdx.x + 500us;
    ticks[threadIdx.x] = std::chrono::duration_cast<std::chrono::milliseconds>(due).count();
}

int main()
{
    long *ticks;
    cudaMalloc(&ticks, 64 * sizeof(long));
    std::atomic<int> launches{0};
    std::jthread feeder([&](std::stop_token stop) {
        while (!stop.stop_requested()) {
            to_ticks<<<1, 64>>>(ticks, 250us);
            launches.fetch_add(1, std::memory_order_release);
            launches.notify_one();
            std::this_thread::sleep_for(2ms);
        }
    });
    launches.wait(0, std::memory_order_acquire);
    auto done = std::async(std::launch::async, [] { return cudaDeviceSynchronize(); });
    if (done.wait_until(std::chrono::steady_clock::now() + 1s) != std::future_status::ready)
        return 1;
    return done.get();
}
