// before
template <class> struct V; void f(const V<V<char>> &v);
// after
template <class> struct V; void f(int v);
// after
template <class> struct V; void f(const V<int> &v);

// before
struct B {};
struct A : B { B b; };
// after
struct B {};
struct A : B { int b; };
// never
struct B {};
struct A : int { B b; };
