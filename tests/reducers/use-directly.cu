// before
template <class T> struct A { void f() {} }; template <class T> void g(T) { A<T>().f(); } void h() { g(1.f); }
// after
template <class T> struct A { void f() {} }; template struct A<float>;

// before
void f(); auto g = [] { f(); };
// after
int f(); int use = f();

// before
struct A {}; int a = noexcept(A());
// after
struct A {}; decltype(A()) *use;

// before
struct A { int x; }; void f(A a) { A{a.x}; }
// after
struct A { int x; }; A a{a.x};
