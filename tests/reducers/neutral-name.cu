// before
struct hidden_1 { int hidden_2(); };
// after
struct A { int hidden_2(); };
// after
struct hidden_1 { int f(); };
