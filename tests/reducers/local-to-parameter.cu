// before
void f() { int x; g(x); }
// after
void f(int x) { g(x); }
