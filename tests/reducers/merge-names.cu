// before
struct A {}; struct B {}; void f(B);
// after
struct A {}; void f(A);
