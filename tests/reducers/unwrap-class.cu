// before
struct A { public: static int x; void f(); }; int y = A::x;
// after
static int x; void f(); int y = x;
