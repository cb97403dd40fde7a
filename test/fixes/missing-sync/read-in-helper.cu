__global__ void answer(int* out) { *out = 42; }

int valueOf(const int* result) { return *result; }

int ask() {
	int* result;
	cudaMallocManaged(&result, sizeof(int));
	answer<<<1, 1>>>(result);
	// Hand it back.
	return valueOf(result);
}
