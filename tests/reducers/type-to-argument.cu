// before
template <class> struct R; template <class T> typename R<T>::type f();
// after
template <class> struct R; template <class T> T f();
