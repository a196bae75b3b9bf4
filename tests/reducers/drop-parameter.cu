// before
void f(int a, int b) { a; } void g() { f(1, 2); }
// after
void f(int a) { a; } void g() { f(1); }

// before
int f(int a) { return a; }
int x = f(1 + 2);
// after
int f() { int a; return a; }
int x = f();
// never
int f() { return a; }
int x = f();
// never
int f() { int a; return a; }
int x = f(1 + 2);
