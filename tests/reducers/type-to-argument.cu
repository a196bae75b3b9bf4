// before
template <class> struct R; template <class T> typename R<T>::type f();
// after
template <class> struct R; template <class T> T f();
// before
template <class> struct A; template <class T> using B = typename A<T>::C; template <class T> void f(A<T>), g(A<T>);
// after
template <class> struct A; template <class T> using B = typename A<T>::C; template <class T> void f(T), g(T);
