// before
A *f() { return g(); }
// after
void f() { g(); }
// before
struct A { virtual int f(); }; struct B : A { int f() { return 1; } };
// after
struct A { virtual void f(); }; struct B : A { void f() { 1; } };

// before
struct A { A(); ~A(); };
// nothing
