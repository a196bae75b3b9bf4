// before
void f(auto x);
// after
template <class Auto4_> void f(Auto4_ x);
