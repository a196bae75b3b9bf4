// before
struct A { void used(); void other(); }; struct B {}; void f(A); void f(B); void g() { A a; a.used(); f(a); }
// after
struct A { void used(); }; void f(A); void g() { A a; a.used(); f(a); }

// before
struct R {}; auto f() -> R; int operator""_k(const char *); int g() { f(); }
// after
struct R {}; auto f() -> R; int g() { f(); }

// before
struct A { virtual void f() = 0; }; struct B : A { void f() override; void g(); }; B b;
// after
struct A { virtual void f() = 0; }; struct B : A { void f() override; }; B b;

// before
namespace a { namespace x { namespace y {} } } namespace b { namespace x { namespace y { int i; } } } namespace c { using namespace b::x::y; }
// after
namespace b { namespace x { namespace y {} } } namespace c { using namespace b::x::y; }

// before
template <class> struct W {}; template <class, class = void> struct A; template <class T> struct A<T, decltype(W<T>(), void())> {}; int spare; A<int> a;
// after
template <class> struct W {}; template <class, class = void> struct A; template <class T> struct A<T, decltype(W<T>(), void())> {}; A<int> a;

// before
struct A { struct N {}; void f(N); void g(); auto h() { f(N()); } }; auto x = A().h();
// after
struct A { struct N {}; void f(N); auto h() { f(N()); } }; auto x = A().h();

// before
template <class T> struct A { friend void f(A) requires true { T(); } void g(); }; void h() { f(A<int>()); }
// after
template <class T> struct A { friend void f(A) requires true { T(); } }; void h() { f(A<int>()); }
