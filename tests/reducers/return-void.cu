// before
A *f() { return g(); }
// after
void f() { g(); }
