#include <stdbool.h>
#include <stdint.h>

typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;

// A node in document order. size counts the node and its descendants.
typedef struct { uint32_t start, end, size; uint16_t symbol, field; } FlatNode;

// The room that flatten may need.
uint32_t flat_capacity(TSNode root);

// Copies the named nodes, and the tokens that fill a field, leaving out
// comments. Returns their number, or 0 for a tree deeper than max_depth.
uint32_t flatten(TSNode root, FlatNode *out, uint32_t max_depth);
