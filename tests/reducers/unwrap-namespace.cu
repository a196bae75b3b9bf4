// before
namespace n { int x; } using namespace n; int y = n::x;
// after
int x; int y = x;
