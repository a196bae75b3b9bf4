// before
namespace n { int x; } using namespace n; int y = n::x;
// after
int x; int y = x;

// before
namespace n { struct A {}; } using n::A; A a;
// after
struct A {}; A a;
