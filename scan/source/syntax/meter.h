#include <stdint.h>

// Makes tree-sitter count what it allocates. Call it before any parser exists.
void start_meter(void);

// The bytes that tree-sitter has asked for on this thread so far, freed or not.
uint64_t read_meter(void);
