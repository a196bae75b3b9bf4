// needs: rapidjson-dev
// flags:
// headers: rapidjson
#include <cstdio>
#include <rapidjson/document.h>
#include <rapidjson/pointer.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>

__global__ void ramp(double *out, double slope) { out[threadIdx.x] = slope * threadIdx.x; }

int main(int, char **argv)
{
    rapidjson::Document job;
    if (job.Parse<rapidjson::kParseCommentsFlag>(argv[1]).HasParseError())
        return 1;
    double *out;
    cudaMallocManaged(&out, 32 * sizeof(double));
    rapidjson::Value peaks(rapidjson::kArrayType);
    for (auto &stage : job["stages"].GetArray()) {
        ramp<<<1, 32>>>(out, stage["slope"].GetDouble());
        cudaDeviceSynchronize();
        peaks.PushBack(out[31], job.GetAllocator());
    }
    rapidjson::Pointer("/results/peaks").Set(job, peaks);
    rapidjson::StringBuffer text;
    rapidjson::PrettyWriter<rapidjson::StringBuffer> writer(text);
    job.Accept(writer);
    std::puts(text.GetString());
}
