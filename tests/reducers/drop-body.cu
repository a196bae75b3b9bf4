// before
struct A : B { A() : x(1) { f(); } };
// after
struct A : B { A(); };
// after
struct A;

// before
struct A final : B {};
// after
struct A;

// before
struct { int x; } a;
enum E { X };
// nothing
