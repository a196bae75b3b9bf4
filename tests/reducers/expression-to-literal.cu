// before
int x = f(a.b() + 1);
// after
int x = 0;
// after
int x = f(0);
// after
int x = f(0 + 1);
