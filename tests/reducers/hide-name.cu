// before
int secret = secret;
// after
int hidden_1 = hidden_1;

// before
#define secret 1
int i = secret; void f() { asm("\tsecret:"); }
// after
#define hidden_1 1
int i = hidden_1; void f() { asm("\thidden_1:"); }

// before
auto i = 12_secret;
// after
auto i = 12_hidden_2;
