// before
struct R { float *begin(); float *end(); };
void f(R range) { for (auto &x : range) x += 1; }
// after
struct R { float *begin(); float *end(); };
void f(R range) { float x; x += 1; }
