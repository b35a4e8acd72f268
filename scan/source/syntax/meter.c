#include <stdlib.h>

#include "meter.h"

// Part of tree-sitter's public API. A null function keeps the default.
void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

static _Thread_local uint64_t allocated;

static void *metered_realloc(void *old, size_t size) {
  void *block = old ? realloc(old, size) : malloc(size);
  if (size > 0 && !block) abort(); // as the default does: no caller checks
  allocated += size;
  return block;
}

static void *metered_malloc(size_t size) { return metered_realloc(NULL, size); }

void start_meter(void) { ts_set_allocator(metered_malloc, NULL, metered_realloc, NULL); }

uint64_t read_meter(void) { return allocated; }
