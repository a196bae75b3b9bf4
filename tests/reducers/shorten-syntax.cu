// before
using A = int; template <typename> struct B;
// after
typedef int A; template <typename> struct B;
// after
using A = int; template <class> struct B;
