// before
struct A { int operator()(int); };
// after
struct A { int call(int); };
