// before
void f(int a) { g(v[0]); }
// after
void f(int a) { g(a); }
