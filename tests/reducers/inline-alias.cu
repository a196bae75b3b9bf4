// before
template <class T> using P = T *; typedef char C; P<int> p; C c;
// after
typedef char C; int *p; C c;
// after
template <class T> using P = T *; P<int> p; char c;
