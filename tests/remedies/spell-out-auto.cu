// before
void f(auto a, const auto &...b) {}
// after
template <class Auto1, class... Auto2> void f(Auto1 a, const Auto2 &...b) {}
// before
template <int N> void f(auto a, auto b) {}
// after
template <int N, class Auto2> void f(auto a, Auto2 b) {}
// before
template <class> concept K = true; void f(K auto a, auto b) {}
// after
template <class> concept K = true; template <K Auto1> void f(Auto1 a, auto b) {}
