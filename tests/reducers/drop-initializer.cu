// before
int x = f(); void g(int y = 1);
// after
int x; void g(int y = 1);
// after
int x = f(); void g(int y);
