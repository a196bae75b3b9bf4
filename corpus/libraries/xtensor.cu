// needs: libxtensor-dev
// flags:
// headers: xtensor xtl
#include <xtensor/xbuilder.hpp>
#include <xtensor/xmath.hpp>
#include <xtensor/xtensor.hpp>
#include <xtensor/xview.hpp>

__global__ void rectify(float *features) { features[threadIdx.x] = fmaxf(features[threadIdx.x], 0); }

int main()
{
    xt::xtensor<float, 1> times = xt::linspace<float>(0, 6, 32);
    xt::xtensor<float, 2> waves = xt::sin(xt::view(times, xt::all(), xt::newaxis()) * xt::arange<float>(1, 9));
    xt::xtensor<float, 2> centred = waves - xt::sum(waves, {0}) / 32.f;
    xt::view(centred, xt::range(0, 4), xt::all()) *= 0.5f;

    float *features;
    cudaMalloc(&features, centred.size() * sizeof(float));
    cudaMemcpy(features, centred.data(), centred.size() * sizeof(float), cudaMemcpyHostToDevice);
    rectify<<<1, centred.size()>>>(features);
}
