// before
template <class T> struct A { static void f(T); }; void g() { A<int>::f(1); }
// after
template <class T> static void f(T); void g() { f<int>(1); }

// before
struct A { struct B {}; int x; }; A::B b;
// after
struct B {}; struct A { int x; }; B b;
