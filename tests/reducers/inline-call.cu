// before
int f(int x) { return x + 1; } int y = f(2) * 3;
// after
int y = (2 + 1) * 3;

// before
void f(int x) { g(x); h(); } void k() { f(1); }
// after
void k() { g(1); h(); }
// before
int make(); int main() { use(make()); }
void fill(int *p) { *p = 1; }
int make() { int n; fill(&n); return n; }
// after
void fill(int *p); int main() { int n; fill(&n); use(n); }
void fill(int *p) { *p = 1; }

// before
struct A { int x; int f(int y) { x += y; return x; } }; void g(A a, int *p) { *p = a.f(2); }
// after
struct A { int x; }; void g(A a, int *p) { a.x += 2; *p = a.x; }
