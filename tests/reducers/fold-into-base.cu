// before
struct A { virtual int f() = 0; };
struct B : A { int n; int f() { return n; } };
A *a = new B;
// after
struct A { virtual int f() { return n; } int n; };
A *a = new A;
