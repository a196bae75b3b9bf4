// before
int x = f(a.b() + 1);
// after
int x = 0;
// after
int x = f(0);
// after
int x = f(0 + 1);

// before
void f(int x) { x = g(x); }
// after
void f(int x) { x = 0; }
// never
void f(int x) { 0 = g(x); }
// never
void f(int x) { 0; }
