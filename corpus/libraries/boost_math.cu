// needs: libboost-dev
// flags: --expt-relaxed-constexpr
// headers: boost
#include <boost/math/constants/constants.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <boost/math/special_functions/bessel.hpp>

__global__ void ring_areas(double *areas, double width)
{
    areas[threadIdx.x] = boost::math::constants::two_pi<double>() * (threadIdx.x + 0.5) * width * width;
}

int main()
{
    namespace math = boost::math;
    auto airy_disk = [](double r) { return r * std::pow(2 * math::cyl_bessel_j(1, r) / r, 2); };
    double first_dark_ring = math::cyl_bessel_j_zero(1.0, 1);
    double power = math::quadrature::gauss_kronrod<double, 15>::integrate(airy_disk, 1e-9, first_dark_ring);
    double margin = math::quantile(math::complement(math::students_t(11), 0.025));

    double *areas;
    cudaMalloc(&areas, 64 * sizeof(double));
    ring_areas<<<1, 64>>>(areas, margin * first_dark_ring / power / 64);
}
