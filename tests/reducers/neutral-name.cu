// before
struct hidden_1 { int hidden_2(); };
// after
struct A { int hidden_2(); };
// after
struct hidden_1 { int f(); };

// before
struct {} hidden_1; typedef struct {} hidden_2;
// after
struct {} a; typedef struct {} hidden_2;
// after
struct {} hidden_1; typedef struct {} A;
