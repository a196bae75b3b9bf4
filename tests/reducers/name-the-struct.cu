// before
using A = struct { int x; };
// after
struct A { int x; };
