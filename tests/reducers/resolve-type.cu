// before
template <class T> struct R { using type = T *; }; template <class T> void f() { typename R<T>::type x; } template void f<float>();
// after
template <class T> struct R { using type = T *; }; template <class T> void f() { float *x; } template void f<float>();

// before
char g(); decltype(g()) x;
// after
char g(); char x;

// before
typedef float half; enum class P { full, half }; template <P> struct T { using type = char; }; using U = T<P::half>::type; U x;
// after
typedef float half; enum class P { full, half }; template <P> struct T { using type = char; }; using U = T<P::half>::type; char x;
