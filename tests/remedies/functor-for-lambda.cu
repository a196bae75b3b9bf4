// before
void f() { each([] __device__ (int i) { g(i); }); }
// after
struct Functor_in_f { __device__ auto operator()(int i) const { g(i); } };
void f() { each(Functor_in_f{}); }
// before
int n; void f(int n) { each([=](int i) { g(n); }); }
// nothing
