// before
template <class... T> void f(T...);
// after
template <class... T> void f(T... named0_);

// before
int f(int a, ...);
// nothing
