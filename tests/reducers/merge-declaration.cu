// before
struct A { void f(); }; void A::f() { g(); }
// after
struct A { void f() { g(); } };
