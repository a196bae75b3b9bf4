// before
template <class...> struct L; template <int, class> struct E { using type = int; }; E<1, L<char, float>>::type x;
// after
template <class...> struct L; template <int, class> struct E { using type = int; }; float x;
