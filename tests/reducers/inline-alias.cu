// before
template <class T> using P = T *; typedef char C; P<int> p; C c;
// after
typedef char C; int *p; C c;
// after
template <class T> using P = T *; P<int> p; char c;

// before
template <class T> using B = typename T::base;
template <class U> struct A : B<U> {};
// after
template <class U> struct A : U::base {};
// never
template <class U> struct A : typename U::base {};
