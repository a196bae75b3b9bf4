// needs: libmsgpack-cxx-dev
// flags: -DMSGPACK_NO_BOOST
// headers: msgpack
#include <iostream>
#include <iterator>
#include <msgpack.hpp>

struct Frame {
    std::vector<float> pixels;
    std::map<std::string, double> settings;
    MSGPACK_DEFINE_MAP(pixels, settings);
};

__global__ void brighten(float *pixels, float gain) { pixels[threadIdx.x] *= gain; }

int main()
{
    std::string request(std::istreambuf_iterator<char>(std::cin), {});
    Frame frame = msgpack::unpack(request.data(), request.size())->as<Frame>();

    float *pixels;
    size_t bytes = frame.pixels.size() * sizeof(float);
    cudaMalloc(&pixels, bytes);
    cudaMemcpy(pixels, frame.pixels.data(), bytes, cudaMemcpyHostToDevice);
    brighten<<<1, frame.pixels.size()>>>(pixels, frame.settings["gain"]);
    cudaMemcpy(frame.pixels.data(), pixels, bytes, cudaMemcpyDeviceToHost);
    msgpack::pack(std::cout, std::make_tuple("done", frame));
}
