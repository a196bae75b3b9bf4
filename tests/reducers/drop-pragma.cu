// before
#pragma unroll
int x;
// after
int x;
