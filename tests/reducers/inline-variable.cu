// before
template <class T> concept K = sizeof(T) == 1; template <class U> void f() requires K<U>;
// after
template <class U> void f() requires (sizeof(U) == 1);

// before
int f() { int n = 4; return n; }
// after
int f() { return 4; }

// before
int n = a + b;
int m = n * 2;
// after
int m = (a + b) * 2;
// never
int m = a + b * 2;

// before
int n = 4;
int m = n + s.n;
// after
int m = 4 + s.n;
// never
int m = 4 + s.4;
// never
int m = 4 + 4;
