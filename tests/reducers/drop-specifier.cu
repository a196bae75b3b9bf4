// before
class A { public: [[nodiscard]] static int f() noexcept(true); };
// after
class A { [[nodiscard]] static int f() noexcept(true); };
// after
class A { public: static int f() noexcept(true); };
// after
class A { public: [[nodiscard]] int f() noexcept(true); };
// after
class A { public: [[nodiscard]] static int f(); };
// after
struct A { public: [[nodiscard]] static int f() noexcept(true); };
