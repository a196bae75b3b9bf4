// before
template <class> struct V; void f(const V<V<char>> &v);
// after
template <class> struct V; void f(int v);
// after
template <class> struct V; void f(const V<int> &v);
