// before
void f() { if constexpr (c) { a(); } else b(); }
// after
void f() { a(); }
// after
void f() { b(); }

// before
void f() { for (;;) a(); }
// after
void f() { a(); }
