// before
namespace n { int a; } namespace n { int b; }
// after
namespace n { int a; int b; }

// before
namespace n { int a; }
namespace m { int b; }
int c;
namespace m { int d; }
// nothing
