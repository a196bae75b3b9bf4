// before
namespace n { int a; } namespace n { int b; }
// after
namespace n { int a; int b; }
