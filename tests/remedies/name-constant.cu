// before
void f() { int a[2 + 3]; }
// after
void f() { constexpr auto named_constant = 2 + 3; int a[named_constant]; }
// before
template <class T> void f() requires requires(T a) { a.g(); } {}
// after
template <class T> constexpr auto named_constant = requires(T a) { a.g(); };
template <class T> void f() requires named_constant<T> {}
