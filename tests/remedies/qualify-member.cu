// before
struct A { void f(); void g() { f(); } };
// after
struct A { void f(); void g() { this->f(); } };
// before
struct A { void f(); void g(void f()) { f(); } };
// nothing
