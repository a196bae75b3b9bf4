// before
int main() { CHECK(start()); check(cudaDeviceSynchronize(), "wait"); }
// after
int main() { CHECK(start()); return cudaDeviceSynchronize(); }
