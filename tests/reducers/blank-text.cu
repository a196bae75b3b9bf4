// before
void f() { g("secret"); asm(".reg .b32 secret; mov secret, 1;"); }
// after
void f() { g(""); asm(".reg .b32 secret; mov secret, 1;"); }
// after
void f() { g("secret"); asm(".reg .b32 x0; mov x0, 1;"); }

// before
auto a = L"secret"; auto b = u8R"(secret)";
// after
auto a = L""; auto b = u8R"(secret)";
// after
auto a = L"secret"; auto b = u8"";
