// before
template <class T> struct N { static const int value = 3; }; template <class T> int f() { return N<T>::value; } int x = f<int>();
// after
template <class T> struct N { static const int value = 3; }; template <class T> int f() { return 3; } int x = f<int>();
