// Copies a tree-sitter tree into one array in a single call from Go. Walking
// the tree node by node across cgo costs more than parsing it.
#include <stdlib.h>

#include "flatten.h"

// The part of tree-sitter's public API that is needed here. The binding links
// the library in, but does not export its header.
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);
uint16_t ts_node_symbol(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint32_t ts_node_descendant_count(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_is_extra(TSNode);
bool ts_node_is_error(TSNode);

uint32_t flat_capacity(TSNode root) { return ts_node_descendant_count(root); }

uint32_t flatten(TSNode root, FlatNode *out, uint32_t max_depth) {
  uint32_t *open = malloc(max_depth * sizeof *open);
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  uint32_t count = 0, depth = 0;
  for (bool more = true; more;) {
    TSNode node = ts_tree_cursor_current_node(&cursor);
    uint16_t field = ts_tree_cursor_current_field_id(&cursor);
    bool named = ts_node_is_named(node);
    if (named ? !ts_node_is_extra(node) || ts_node_is_error(node) : field != 0) {
      out[count++] = (FlatNode){ts_node_start_byte(node), ts_node_end_byte(node), 1, ts_node_symbol(node), field};
      if (depth == max_depth) {
        count = 0;
        break;
      }
      if (named && ts_tree_cursor_goto_first_child(&cursor)) {
        open[depth++] = count - 1;
        continue;
      }
    }
    while (more && !ts_tree_cursor_goto_next_sibling(&cursor)) {
      if ((more = depth > 0)) {
        ts_tree_cursor_goto_parent(&cursor);
        depth--;
        out[open[depth]].size = count - open[depth];
      }
    }
  }
  ts_tree_cursor_delete(&cursor);
  free(open);
  return count;
}
