// A control for check_kernels.py: the form whose negation ptxas drops.

__global__ void widest(int* values) {
  int negated = 0;
  asm("neg.s32 %0, %1;" : "=r"(negated) : "r"(values[0]));
  values[0] = max(max(values[0], negated), values[1]);
}
