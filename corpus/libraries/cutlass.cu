// needs: conda cutlass=4.3
// flags: -I$PACKAGES/cutlass/include --expt-relaxed-constexpr
// headers: cutlass cute
#include <cutlass/gemm/device/gemm.h>

int main()
{
    using Rows = cutlass::layout::RowMajor;
    cutlass::gemm::device::Gemm<float, Rows, float, cutlass::layout::ColumnMajor, float, Rows> gemm;
    float *a = nullptr, *b = nullptr, *c = nullptr;
    return static_cast<int>(gemm({{256, 256, 256}, {a, 256}, {b, 256}, {c, 256}, {c, 256}, {1.f, 0.f}}));
}
