// before
int x = a + b * c;
// after
int x = a + b;
// after
int x = b * c;

// before
int x = c ? f(1) : 2;
// after
int x = f(1);
// after
int x = 2;

// before
template <int> struct A;
A<1> *a;
// nothing
