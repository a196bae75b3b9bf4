// before
void f(int a, int b) { asm("mov %0, 1; mov %1, 2;" : "=r"(a), "=r"(b)); }
// after
void f(int a, int b) { asm("mov %0, 1;" : "=r"(a), "=r"(b)); }
// after
void f(int a, int b) { asm("mov 0, 1; mov %0, 2;" : "=r"(b)); }
