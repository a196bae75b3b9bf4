// before
struct A { void used(); void other(); }; struct B {}; void f(A); void f(B); void g() { A a; a.used(); f(a); }
// after
struct A { void used(); }; void f(A); void g() { A a; a.used(); f(a); }

// before
struct R {}; auto f() -> R; int operator""_k(const char *); int g() { f(); }
// after
struct R {}; auto f() -> R; int g() { f(); }
