// before
template <class T> void f(int x, int y) { y; }
// after
template <class T> void f(int, int y) { y; }
// after
template <class> void f(int x, int y) { y; }

// before
template <class T> T f(T t) { return t; }
// nothing
