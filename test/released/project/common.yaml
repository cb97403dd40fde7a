select: correctness, performance
