// before
void f() { g(); if (1) h(); else k(); }
// after
void f() { if (1) h(); else k(); }
// after
void f() { g(); if (1) h(); }
// after
void f() { g(); if (1); else k(); }
