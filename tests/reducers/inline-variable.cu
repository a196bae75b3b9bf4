// before
template <class T> concept K = sizeof(T) == 1; template <class U> void f() requires K<U>;
// after
template <class U> void f() requires (sizeof(U) == 1);

// before
int f() { int n = 4; return n; }
// after
int f() { return 4; }
