// before
template <class T> struct B { T x; }; struct A : B<char> { int y; };
// after
struct A { char x; int y; };
