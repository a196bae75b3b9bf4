// Counts the words of a text on the host, and scales the counts on the device.
#include <algorithm>
#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace wordcount {

class Tally {
 public:
  void add(const std::string& word) { ++counts_[word]; }
  std::vector<float> sorted() const {
    std::vector<float> counts;
    for (const auto& entry : counts_) counts.push_back(float(entry.second));
    std::sort(counts.rbegin(), counts.rend());
    return counts;
  }

 private:
  std::map<std::string, int> counts_;
};

template <class Value> __global__ void normalise(Value* values, int count, Value total) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] /= total;
}

}  // namespace wordcount

// TRIGGER

int main(int argc, char** argv) {
  auto tally = std::make_unique<wordcount::Tally>();
  for (int i = 1; i < argc; ++i) tally->add(argv[i]);
  const std::vector<float> counts = tally->sorted();
  float* shares = nullptr;
  cudaMalloc(&shares, counts.size() * sizeof(float));
  cudaMemcpy(shares, counts.data(), counts.size() * sizeof(float), cudaMemcpyHostToDevice);
  wordcount::normalise<<<1, 64>>>(shares, int(counts.size()), float(argc - 1));
  std::printf("%zu different words\n", counts.size());
}
