// before
template <class T> struct A { __device__ T operator()() { return 0; } }; template <class U> void g() { each(A<U>{}); } void h() { g<float>(); }
// after
template <class T> struct A { __device__ T operator()() { return 0; } }; __device__ auto use = &A<float>::operator();
