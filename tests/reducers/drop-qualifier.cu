// before
namespace n { int x; int y = ::n::x; }
// after
namespace n { int x; int y = x; }

// before
namespace n { int x; }
int y = n::x;
// nothing
