// before
int x[] = {1, 2, 3}; auto f = [a, b] { a; };
// after
int x[] = {1, 3}; auto f = [a, b] { a; };
// after
int x[] = {1, 2, 3}; auto f = [a] { a; };
