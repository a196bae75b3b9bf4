// needs: libimath-dev
// flags: --expt-relaxed-constexpr -DIMATH_FOREIGN_VECTOR_INTEROP=0
// headers: Imath
#include <Imath/ImathBox.h>
#include <Imath/ImathBoxAlgo.h>
#include <Imath/ImathMatrix.h>
#include <Imath/ImathQuat.h>
#include <Imath/ImathVec.h>

__global__ void trace(const Imath::Box3f *boxes, float *depths, Imath::M44f placement, Imath::V3f eye)
{
    Imath::Box3f box = Imath::transform(boxes[threadIdx.x], placement);
    Imath::Line3f ray(eye, box.center() + Imath::V3f(0.1f, 0, 0).cross(eye).normalized());
    Imath::V3f hit;
    depths[threadIdx.x] = Imath::intersects(box, ray, hit) ? (hit - eye).length() : -1;
}

int main()
{
    Imath::Box3f *boxes;
    float *depths;
    cudaMalloc(&boxes, 64 * sizeof *boxes);
    cudaMalloc(&depths, 64 * sizeof *depths);
    Imath::Quatf turn;
    turn.setAxisAngle(Imath::V3f(0, 1, 0), 0.7f);
    Imath::M44f placement = Imath::slerp(Imath::Quatf(), turn, 0.5f).toMatrix44();
    placement.translate(Imath::V3f(0, 0, -4));
    trace<<<1, 64>>>(boxes, depths, placement.inverse(), Imath::V3f(0, 1, 6));
}
