// before
void f() { g("secret"); asm("mov a, 1; // secret"); }
// after
void f() { g(""); asm("mov a, 1; // secret"); }
// after
void f() { g("secret"); asm(""); }
// after
void f() { g("secret"); asm("mov a, 1; "); }

// before
auto a = L"secret"; auto b = u8R"(secret)";
// after
auto a = L""; auto b = u8R"(secret)";
// after
auto a = L"secret"; auto b = u8"";
