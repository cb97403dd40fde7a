// args: --select use-after-free
#include <map>

using Table = std::map<size_t, float*>;
size_t nextKey(char*& cursor);

// The key is passed by reference, so its address is the same each time and its value is not.
void releaseTwo(Table& table, size_t key, size_t other) {
  cudaFree(table[key]);
  key = other;
  cudaFree(table[key]);
}

void releaseListed(Table& table, char*& cursor) {
  for (int i = 0; i < 2; ++i) cudaFree(table[nextKey(cursor)]);
}

void releaseReplaced(Table& table, size_t key, float* next) {
  cudaFree(table[key]);
  table.erase(key);
  table.emplace(key, next);
  cudaFree(table[key]);
}

void releaseAgain(Table& table, size_t key) {
  cudaFree(table[key]);
  cudaFree(table[key]); // expect: error use-after-free "twice"
}
