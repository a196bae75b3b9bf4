// before
void f(int c) { g(c ? x : y); }
// after
void f(int c) { g([&] { if (c) return x; else return y; }()); }
// before
void f(int c) { g(c ?: y); }
// nothing
