// needs: libabsl-dev
// flags:
// headers: absl
#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>
#include <absl/status/statusor.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_split.h>

__global__ void decay(float *weights, float rate) { weights[threadIdx.x] *= 1 - rate; }

absl::StatusOr<float> rate_in(absl::string_view options)
{
    absl::flat_hash_map<std::string, std::string> values = absl::StrSplit(options, absl::ByAnyChar(",="));
    float rate;
    if (!values.contains("rate") || !absl::SimpleAtof(values["rate"], &rate))
        return absl::InvalidArgumentError(absl::StrFormat("no rate in '%s'", options));
    return rate;
}

int main(int argc, char **argv)
{
    absl::btree_map<int, float> schedule;
    for (int i = 1; i < argc; i++)
        schedule.emplace(i, rate_in(argv[i]).value_or(0.01f));
    float *weights;
    cudaMalloc(&weights, 256 * sizeof(float));
    for (auto [epoch, rate] : schedule) {
        absl::PrintF("epoch %d: %.3f\n", epoch, rate);
        decay<<<1, 256>>>(weights, rate);
    }
}
