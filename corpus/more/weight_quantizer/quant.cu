// Rounds weights to a narrower type and back.
#include <thrust/device_vector.h>
#include <thrust/transform.h>
#include <vector>
template <class Stored> void round_trip(thrust::device_vector<float>& values, float scale) {
  thrust::transform(values.begin(), values.end(), values.begin(), [scale] __device__(float v) {
    const Stored small = Stored(v * scale);
    return float(small) / scale;
  });
}
int main() {
  thrust::device_vector<float> weights(std::vector<float>(1000, 0.3f));
  round_trip<signed char>(weights, 100);
  round_trip<_Float16>(weights, 1);
}
