// before
struct A { int x; A f() { return {-x}; } }; int g(int y) { return A{y}.f().x; }
// after
struct A { int x; }; int g(int y) { return A{-A{y}.x}.x; }

// before
struct A { int x; int f() { return x + 1; } }; int g(A a) { return 2 * a.f(); }
// after
struct A { int x; }; int g(A a) { return 2 * (a.x + 1); }
