// before
int x = f(g(y), 1).z;
// after
int x = g(y);
// after
int x = f(g(y), 1);
