// before
template <class T, int N> struct A { T x; }; A<float, 3> a;
// after
template <class T> struct A { T x; }; A<float> a;
// after
template <int N> struct A { float x; }; A<3> a;

// before
template <class T> void f(T x) { x.~T(); } struct S {}; void g() { f(S()); }
// after
struct S {}; void f(S x) { x.~S(); } void g() { f(S()); }
