// needs: libviennacl-dev
// flags: -DVIENNACL_WITH_CUDA
// headers: viennacl
#include <viennacl/linalg/inner_prod.hpp>
#include <viennacl/linalg/norm_2.hpp>
#include <viennacl/vector.hpp>

__global__ void shrink(float *values, float by) { values[threadIdx.x] = fdimf(values[threadIdx.x], by); }

int main()
{
    std::vector<float> samples(256, 1.5f);
    viennacl::vector<float> signal(256), basis = viennacl::scalar_vector<float>(256, 2.f);
    viennacl::copy(samples, signal);
    basis /= viennacl::linalg::norm_2(basis);
    float along = viennacl::linalg::inner_prod(signal, basis);
    signal -= along * basis;
    shrink<<<1, 256>>>(viennacl::cuda_arg(signal), 0.1f);
    viennacl::copy(signal, samples);
    return samples[0] > 0;
}
