// before
namespace { int a; }
// after
inline namespace own_part { namespace { int a; } }
// before
namespace { void f(); } namespace { void f() {} }
// nothing
