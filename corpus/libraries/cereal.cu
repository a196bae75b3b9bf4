// needs: libcereal-dev
// flags:
// headers: cereal
#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <fstream>

struct Layer {
    std::vector<float> weights;
    int steps = 0;

    template <class Archive> void serialize(Archive &archive) { archive(CEREAL_NVP(weights), CEREAL_NVP(steps)); }
};

__global__ void shrink(float *weights) { weights[threadIdx.x] *= 0.99f; }

int main(int, char **argv)
{
    std::map<std::string, std::shared_ptr<Layer>> model;
    std::ifstream in(argv[1], std::ios::binary);
    cereal::PortableBinaryInputArchive{in}(model);
    float *weights;
    cudaMalloc(&weights, 1024 * sizeof(float));
    for (auto &[name, layer] : model) {
        size_t bytes = layer->weights.size() * sizeof(float);
        cudaMemcpy(weights, layer->weights.data(), bytes, cudaMemcpyHostToDevice);
        shrink<<<1, layer->weights.size()>>>(weights);
        cudaMemcpy(layer->weights.data(), weights, bytes, cudaMemcpyDeviceToHost);
        layer->steps++;
    }
    std::ofstream out(argv[2], std::ios::binary);
    cereal::PortableBinaryOutputArchive{out}(model);
}
