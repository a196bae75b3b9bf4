// before
void f() {}
// after
int f;
