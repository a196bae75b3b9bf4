// before
template <bool, class T> struct A; template <class U> struct A<true, U> { U x; };
// after
template <bool, class T> struct A { T x; };
