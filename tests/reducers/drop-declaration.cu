// before
namespace n { struct A { int x, y; void f(); }; } int z;
// after
int z;
// after
namespace n { struct A { void f(); }; } int z;
