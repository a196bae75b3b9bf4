// before
void f(int); int f(); int x = f();
// after
int f(int); int x = f(0);
