// before
template <class, int> struct V { int x; }; V<char, 3> v;
// after
struct V {}; V v;
