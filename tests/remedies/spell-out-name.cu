// before
struct A { using I = long; I a; };
// after
struct A { using I = long; long a; };
// before
void f() { constexpr int n = 2; int a[n]; }
// after
void f() { constexpr int n = 2; int a[static_cast<int>(2)]; }
