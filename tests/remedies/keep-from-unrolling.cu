// before
__global__ void f() {
#pragma unroll
for (;;) {} }
// after
__global__ void f() {
#pragma unroll 1
for (;;) {} }
// before
void f() { for (;;) {} }
// nothing
