// before
template <class T> struct A { __device__ T operator()() { return 0; } }; template <class U> void g() { each(A<U>{}); } void h() { g<float>(); }
// after
template <class T> struct A { __device__ T operator()() { return 0; } }; __device__ auto use = &A<float>::operator();

// before
struct F { template <class T> __device__ void operator()(T) {} }; __global__ void k(F f) { f(1.f); }
// after
struct F { template <class T> __device__ void operator()(T) {} }; __device__ auto use = &F::operator()<float>;
