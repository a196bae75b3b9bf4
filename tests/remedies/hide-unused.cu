// before
inline void spare() {}
// after
#ifndef __NVCC__
inline void spare() {}
#endif
// before
void exported() {}
// nothing
// before
inline void f(long) {} void f(int); int a = (f(1L), 0);
// nothing
// before
struct A { int *begin() { return 0; } };
// nothing
