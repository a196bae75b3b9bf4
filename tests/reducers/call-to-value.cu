// before
struct S { int x; }; S make(int, int); int y = make(1, 2).x;
// after
struct S { int x; }; S make(int, int); int y = S().x;
