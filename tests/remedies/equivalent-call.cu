// before
template <class T> void f(T &&t) { g(std::forward<T>(t)); }
// after
template <class T> void f(T &&t) { g(static_cast<T &&>(t)); }
// before
namespace std { template <class> bool is_void_v; }
bool b = std::is_void_v<int>;
// after
namespace std { template <class> bool is_void_v; }
bool b = std::is_void<int>::value;
