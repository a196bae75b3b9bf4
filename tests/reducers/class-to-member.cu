// before
struct A { float x; }; float f(A a) { return a.x; }
// after
float f(float a) { return a; }
