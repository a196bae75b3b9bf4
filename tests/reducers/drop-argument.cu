// before
int x = f(a, b);
// after
int x = f(a);
