// before
void f() { constexpr int n = 4; }
// after
void f() { static constexpr int n = 4; }
// before
void f() { constexpr int n = 4; g(&n); }
// nothing
