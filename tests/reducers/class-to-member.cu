// before
struct A { float x; }; float f(A a) { return a.x; }
// after
float f(float a) { return a; }

// before
struct A { struct B { B(char *, int); char *p; } b; A(char *q) : b(q, 0) { *b.p; } };
// after
struct A { char *b; A(char *q) : b(q) { *b; } };

// before
struct A { struct { int *p; } b; }; int f(A *a) { return *a->b.p; }
// after
struct A { int *b; }; int f(A *a) { return *a->b; }

// before
struct A { short x; }; int f(int y) { return A{y}.x; }
// after
int f(int y) { return short(y); }
