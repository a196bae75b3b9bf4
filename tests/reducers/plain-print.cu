// before
void f(const char *s) { std::fprintf(stderr, "%s\n", s); }
// after
void f(const char *s) { puts(s); }
// after
void f(const char *s) { printf("%s\n", s); }
