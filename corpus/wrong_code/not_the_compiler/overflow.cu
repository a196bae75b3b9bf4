// Flags accounts whose balance would wrap. The check itself overflows a signed int.
#include <cstdio>
#include <vector>
struct Account { int balance, deposit; };
__global__ void audit(const Account *accounts, int *flags, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int cents = accounts[i].balance;
    int scaled = cents * 1000;
    flags[i] = scaled / 1000 != cents;
}
int main()
{
    const int n = 1000;
    std::vector<Account> accounts(n);
    for (int i = 0; i < n; i++) accounts[i] = {i * 2500 + 17, i};
    Account *d; int *f;
    if (cudaMalloc(&d, n * sizeof(Account)) != cudaSuccess) { puts("no device"); return 2; }
    cudaMalloc(&f, n * sizeof(int));
    cudaMemcpy(d, accounts.data(), n * sizeof(Account), cudaMemcpyHostToDevice);
    audit<<<(n + 255) / 256, 256>>>(d, f, n);
    std::vector<int> flags(n);
    cudaMemcpy(flags.data(), f, n * sizeof(int), cudaMemcpyDeviceToHost);
    int got = 0, want = 0;
    for (int i = 0; i < n; i++) { got += flags[i]; want += accounts[i].balance * 1000LL > 2147483647; }
    printf("flagged %d, expected %d\n", got, want);
    return got != want;
}
