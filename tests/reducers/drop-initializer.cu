// before
int x = f(); void g(int y = 1);
// after
int x; void g(int y = 1);
// after
int x = f(); void g(int y);

// before
constexpr long n = f();
// after
int n;
// never
constexpr long n;

// before
auto n = f();
// after
int n;
// never
auto n;
