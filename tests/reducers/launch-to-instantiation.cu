// before
template <class> __global__ void k(int *); void f(int *p) { k<int><<<1, 32>>>(p); }
// after
template <class> __global__ void k(int *); void f(int *p) { (void)k<int>; }
