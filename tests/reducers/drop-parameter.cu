// before
void f(int a, int b) { a; } void g() { f(1, 2); }
// after
void f(int a) { a; } void g() { f(1); }
