// needs: libtrilinos-kokkos-dev
// flags: -isystem lib/trilinos -isystem /usr/include/trilinos
// headers: trilinos
// Debian's Kokkos has only the serial backend. Its headers include each other without the folder's name, so the
// flags name plant's copy of that folder first.
#include <Kokkos_Core.hpp>

__global__ void damp(double *row, double factor) { row[threadIdx.x] *= factor; }

int main(int argc, char **argv)
{
    Kokkos::ScopeGuard guard(argc, argv);
    const int n = 128;
    Kokkos::View<double **, Kokkos::LayoutRight> heat("heat", n, n), next("next", n, n);
    Kokkos::deep_copy(Kokkos::subview(heat, 0, Kokkos::ALL), 100.0);

    double change = 0;
    Kokkos::MDRangePolicy<Kokkos::Rank<2>> interior({1, 1}, {n - 1, n - 1});
    Kokkos::parallel_reduce("jacobi", interior, KOKKOS_LAMBDA(int i, int j, double &most) {
        next(i, j) = (heat(i - 1, j) + heat(i + 1, j) + heat(i, j - 1) + heat(i, j + 1)) / 4;
        most = fmax(most, fabs(next(i, j) - heat(i, j)));
    }, Kokkos::Max<double>(change));

    double *row;
    cudaMalloc(&row, n * sizeof(double));
    cudaMemcpy(row, Kokkos::subview(next, 1, Kokkos::ALL).data(), n * sizeof(double), cudaMemcpyHostToDevice);
    damp<<<1, n>>>(row, 1 / (1 + change));
}
