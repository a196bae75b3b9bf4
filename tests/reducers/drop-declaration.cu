// before
namespace n { struct A { int x, y; void f(); }; } int z;
// after
int z;
// after
namespace n { struct A { void f(); }; } int z;

// before
struct A { public: int x; };
void f() { int y; }
// after
struct A { public: };
void f() { int y; }
// never
struct A { int x; };
void f() { int y; }
// never
struct A { public: int x; };
void f() {}
