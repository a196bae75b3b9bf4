// before
struct A {}; A f(A);
// after
int f(int);

// before
int f(int); int x = f(1);
// after
int x = 0;
// after
int x = __builtin_abs(1);
