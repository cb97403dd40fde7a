__global__ void tally(int* total) { *total += 1; }

void run(int* total) { tally<<<64, 256>>>(total); }
