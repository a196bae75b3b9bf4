// before
int a; int b = f(a + 1);
// after
int a; int b = f((a + 1));
// before
decltype(auto) f(int a) { return a; }
// nothing
