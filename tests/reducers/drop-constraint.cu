// before
template <class> concept K = true; template <K T> void f(T) requires K<T> && true;
// after
template <class> concept K = true; template <class T> void f(T) requires K<T> && true;
// after
template <class> concept K = true; template <K T> void f(T);
