// needs: librandom123-dev
// flags: --expt-relaxed-constexpr
// headers: Random123
#include <Random123/boxmuller.hpp>
#include <Random123/philox.h>
#include <Random123/threefry.h>
#include <Random123/uniform.hpp>

__global__ void walk(float *positions, r123::Philox4x32::key_type key, unsigned steps)
{
    r123::Philox4x32 generator;
    r123::Philox4x32::ctr_type counter = {{0, threadIdx.x, blockIdx.x, 0}};
    for (unsigned step = 0; step < steps; step++) {
        auto bits = generator(counter.incr(), key);
        if (r123::u01<float>(bits[0]) < 0.9f)
            positions[threadIdx.x] += r123::boxmuller(bits[1], bits[2]).x + r123::uneg11<float>(bits[3]);
    }
}

int main(int argc, char **)
{
    auto seed = r123::Threefry2x32()({{unsigned(argc), 0}}, {{2024, 7}});
    float *positions;
    cudaMalloc(&positions, 128 * sizeof(float));
    walk<<<1, 128>>>(positions, {{seed[0], seed[1]}}, 1000);
}
