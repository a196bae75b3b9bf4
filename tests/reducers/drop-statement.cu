// before
void f() { g(); if (1) h(); else k(); }
// after
void f() { if (1) h(); else k(); }
// after
void f() { g(); if (1) h(); }
// after
void f() { g(); if (1); else k(); }

// before
void f(int c) { if (c) g(); else h(); }
// after
void f(int c) { if (c) ; else h(); }
// after
void f(int c) { if (c) g(); }
// never
void f(int c) { if (c) else h(); }
// never
void f(int c) { if (c) g(); else }
