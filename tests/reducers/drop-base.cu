// before
struct A : B, public C { A() : B(1), x{2} {} };
// after
struct A : B { A() : B(1), x{2} {} };
// after
struct A : B, public C { A() : x{2} {} };

// before
enum E : int;
struct A { int x : 3; };
// nothing
