// before
struct A { int x; A f() { return {-x}; } }; int g(int y) { return A{y}.f().x; }
// after
struct A { int x; }; int g(int y) { return A{-A{y}.x}.x; }

// before
struct A { int x; int f() { return x + 1; } }; int g(A a) { return 2 * a.f(); }
// after
struct A { int x; }; int g(A a) { return 2 * (a.x + 1); }

// before
struct A { int v[4]; int &operator[](int i) { return v[i]; } }; void g(A a) { a[1] = a[2]; }
// after
struct A { int v[4]; }; void g(A a) { a.v[1] = a.v[2]; }
