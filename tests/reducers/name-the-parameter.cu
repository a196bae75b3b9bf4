// before
template <class... T> void f(T...);
// after
template <class... T> void f(T... named0_);
