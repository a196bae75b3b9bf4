// before
int f(); void g() { f(); h(); }
// after
void g() { h(); }
