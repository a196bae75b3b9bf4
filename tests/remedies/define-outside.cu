// before
template <class T> struct A { __device__ const T &f(int i) const { return t; } T t; };
// after
template <class T> struct A { __device__ const T &f(int i) const; T t; };
template <class T> __device__ inline auto A<T>::f(int i) const -> const T & { return t; }
// before
struct A { virtual void f() {} };
// nothing
