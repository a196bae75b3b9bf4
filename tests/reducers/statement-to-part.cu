// before
int f() { if (g()) h(); return k(); }
// after
int f() { g(); return k(); }
// after
int f() { if (g()) h(); k(); }
