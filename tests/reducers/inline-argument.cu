// before
int x; __global__ void k(int n, int *p) { *p = n; } void f() { k<<<1, 1>>>(3, &x); }
// after
int x; __global__ void k(int *p) { *p = 3; } void f() { k<<<1, 1>>>(&x); }
// after
int x; __global__ void k(int n) { *&x = n; } void f() { k<<<1, 1>>>(3); }
