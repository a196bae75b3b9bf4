// before
struct A { int operator()(int); };
// after
struct A { int call(int); };

// before
struct A { int operator()(int); }; auto p = &A::operator();
// after
struct A { int call(int); }; auto p = &A::call;
