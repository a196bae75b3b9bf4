// before
void f() { A a{c ? x : y}; }
// after
void f() { auto value = c ? x : y; A a{value}; }
