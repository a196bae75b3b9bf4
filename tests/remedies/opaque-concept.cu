// before
template <class> concept L = true; template <class T> concept K = L<T>;
// after
template <class> concept L = true; template <class T> concept K = bool(L<T>);
