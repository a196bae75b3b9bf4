// before
template <class... T> void f(T... x) { g(x...); } void h() { f(1, 2); }
// after
template <class T> void f(T x) { g(x); } void h() { f(1, 2); }
// after
template <class... T> void f(T... x) { g(x...); } void h() { f(1); }
