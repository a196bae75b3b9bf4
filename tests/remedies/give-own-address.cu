// before
struct A { [[no_unique_address]] B b; };
// after
struct A { B b; };
