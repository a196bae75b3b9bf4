// before
template <class... A> void f(int, int b, A...);
// after
template <class... A> void f(int unnamed1, int b, A... unnamed3);
// before
void f(void); void g(int a, ...);
// nothing
