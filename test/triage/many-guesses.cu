// Each block merges the partial results of one tile. The launch, in another file, has a block for each tile.
__global__ void mergeTile(float* sums, const float* parts, int tilesPerRow, int rowsPerHead, int heads, int width,
                          int blocksPerTile, int firstTile) {
  const int tile = firstTile + blockIdx.x / blocksPerTile;
  const int head = tile / (tilesPerRow * rowsPerHead) % heads;
  const int row = tile / tilesPerRow % rowsPerHead;
  sums[(head * rowsPerHead + row) * width + threadIdx.x] += parts[tile * width + threadIdx.x];
}
