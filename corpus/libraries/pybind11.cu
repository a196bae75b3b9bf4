// needs: pybind11-dev python3-dev
// flags: -isystem /usr/include/python3.11
// headers: pybind11
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace py = pybind11;

__global__ void clip(float *values, int count, float limit)
{
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        values[i] = fminf(values[i], limit);
}

struct Clipper {
    float limit;

    py::array_t<float> apply(py::array_t<float, py::array::c_style> input, std::optional<int> threads) const
    {
        py::array_t<float> output(input.size());
        float *values;
        cudaMalloc(&values, input.nbytes());
        cudaMemcpy(values, input.data(), input.nbytes(), cudaMemcpyHostToDevice);
        clip<<<1, threads.value_or(256)>>>(values, input.size(), limit);
        cudaMemcpy(output.mutable_data(), values, input.nbytes(), cudaMemcpyDeviceToHost);
        cudaFree(values);
        return output;
    }
};

PYBIND11_MODULE(clipping, module)
{
    py::class_<Clipper>(module, "Clipper")
        .def(py::init<float>(), py::arg("limit") = 1.f)
        .def_readwrite("limit", &Clipper::limit)
        .def("apply", &Clipper::apply, py::arg("input"), py::arg("threads") = py::none());
}
