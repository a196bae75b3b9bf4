// before
template <class F> void each(int, F);
void f(float *p, int n) { auto step = 2; using I = long; each(n, [=] __device__(int i) { return p[I(i) * step]; }); }
int main() { f(0, 9); }
// after
template <class F> void each(int, F);
__global__ void f(int i, float *p, const int step) { using I = long; p[I(i) * step]; }

// before
template <class T> void f() { each(9, [] __host__ __device__ { T(); }); }
int main() { f<char>(); }
// after
template <class T> __global__ void f() { T(); }
auto use = f<char>;

// before
struct R { template <class F> int operator<<(F); }; int added = R() << [](int) { char c; };
// after
struct R { template <class F> int operator<<(F); }; __global__ void added(int) { char c; }
