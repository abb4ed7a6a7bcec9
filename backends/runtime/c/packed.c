/* Packed functions: the registry, and calls by name. This file follows cblas.c and tvm_ffi.c. */

/* The list only grows at its head, so it is read without a lock, and a later name hides an earlier. */
typedef struct terrace_registered {
  const struct terrace_registered *next;
  const char *name;
  terrace_packed *function;
  void *context;
} terrace_registered;

static const terrace_registered terrace_shipped[] = {
    {&terrace_shipped[1], "tvm.contrib.cblas.matmul", terrace_matmul, NULL},
    {NULL, "tvm.contrib.cblas.batch_matmul", terrace_batch_matmul, NULL},
};

TERRACE_SHARED _Atomic(const terrace_registered *) terrace_registry = terrace_shipped;

/* Makes `function` the packed function called `name`, for the life of the process. Returns a status. */
TERRACE_SHARED int32_t terrace_register_packed(const char *name, terrace_packed *function, void *context) {
  terrace_registered *entry = malloc(sizeof *entry + strlen(name) + 1);
  if (!entry) return terrace_fail("MemoryError", "out of memory");
  *entry = (terrace_registered){atomic_load(&terrace_registry), strcpy((char *)(entry + 1), name), function, context};
  while (!atomic_compare_exchange_weak(&terrace_registry, &entry->next, entry)) {}
  return 0;
}

/* Records why a packed function fails, and returns the status for it to return. */
TERRACE_SHARED int32_t terrace_set_error(const char *message) { return terrace_fail("RuntimeError", "%s", message); }

static const terrace_registered *terrace_find(const char *name) {
  const terrace_registered *entry = atomic_load(&terrace_registry);
  while (entry && strcmp(entry->name, name) != 0) entry = entry->next;
  return entry;
}

/* ---- Near matches ---- */

enum { TERRACE_MATCHES = 3, TERRACE_LONGEST_MATCH = 127 };

typedef struct {
  const char *wanted;
  size_t count;
  struct {
    size_t distance;
    char name[TERRACE_LONGEST_MATCH + 1];
  } best[TERRACE_MATCHES + 1]; /* nearest first; the last is spare */
} terrace_matches;

static size_t terrace_edit_distance(const char *a, const char *b) {
  size_t length = strlen(b), row[TERRACE_LONGEST_MATCH + 1];
  for (size_t j = 0; j <= length; j++) row[j] = j;
  for (; *a; a++) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= length; j++) {
      size_t replaced = diagonal + (*a != b[j - 1]), skipped = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
      diagonal = row[j];
      row[j] = replaced < skipped ? replaced : skipped;
    }
  }
  return row[length];
}

/* A name is near if few edits lead to it, or if it contains the one wanted. */
static void terrace_consider(void *state, terrace_bytes candidate) {
  terrace_matches *matches = state;
  char name[TERRACE_LONGEST_MATCH + 1] = {0};
  if (candidate.size > TERRACE_LONGEST_MATCH) return;
  memcpy(name, candidate.data, candidate.size);
  size_t distance = terrace_edit_distance(matches->wanted, name), at = matches->count;
  if (distance > strlen(matches->wanted) / 3 + 1 && !strstr(name, matches->wanted)) return;
  for (size_t i = 0; i < matches->count; i++)
    if (strcmp(matches->best[i].name, name) == 0) return;
  for (; at > 0 && matches->best[at - 1].distance > distance; at--) matches->best[at] = matches->best[at - 1];
  matches->best[at].distance = distance;
  strcpy(matches->best[at].name, name);
  if (matches->count < TERRACE_MATCHES) matches->count++;
}

static int32_t terrace_fail_unknown(const char *place, const char *name) {
  terrace_matches matches = {.wanted = name};
  for (const terrace_registered *entry = atomic_load(&terrace_registry); entry; entry = entry->next)
    terrace_consider(&matches, (terrace_bytes){entry->name, strlen(entry->name)});
  terrace_ffi_each_name(terrace_consider, &matches);
  char hint[TERRACE_MATCHES * (TERRACE_LONGEST_MATCH + 20)] = "";
  for (size_t i = 0; i < matches.count; i++) {
    strcat(strcat(hint, i == 0 ? "; did you mean \"" : " or \""), matches.best[i].name);
    strcat(hint, i + 1 == matches.count ? "\"?" : "\"");
  }
  return terrace_fail("NameError", "%s%sthere is no packed function \"%s\"%s", place, *place ? ": " : "", name, hint);
}

/* Fails, listing near matches, unless a call of `name` would find a function. */
TERRACE_INTERNAL int32_t terrace_check_packed(const char *name) {
  if (terrace_find(name)) return 0;
  void *function = terrace_ffi_find(name);
  if (!function) return terrace_fail_unknown("", name);
  TVMFFIObjectDecRef(function);
  return 0;
}

/* ---- Calls ---- */

static uintptr_t terrace_size_of(const terrace_tensor *tensor) {
  uintptr_t bytes = tensor->bits / 8;
  for (int axis = 0; axis < tensor->rank; axis++) bytes *= (uintptr_t)tensor->shape[axis];
  return bytes;
}

static int32_t terrace_check_apart(const terrace_any *arguments, int32_t count) {
  for (int64_t i = 0; i < count; i++) {
    for (int64_t j = 0; j < count && arguments[i].padding; j++) {
      if (j == i || arguments[j].kind != TERRACE_TENSOR) continue;
      const terrace_tensor *a = (const terrace_tensor *)arguments[i].payload;
      const terrace_tensor *b = (const terrace_tensor *)arguments[j].payload;
      uintptr_t start = (uintptr_t)a->data, size = terrace_size_of(a);
      uintptr_t other = (uintptr_t)b->data, other_size = terrace_size_of(b);
      if (size && other_size && start < other + other_size && other < start + size)
        return terrace_fail("ValueError", "argument #%d: expected memory of its own, since it is written, found that "
                            "it overlaps #%d", i, j);
    }
  }
  return 0;
}

/* Makes the result the kind wanted, where that loses no meaning. */
static int32_t terrace_convert_result(terrace_any *result, int32_t wanted) {
  int is_integer = result->kind == TERRACE_INT || result->kind == TERRACE_BOOL;
  if (wanted == TERRACE_FLOAT && is_integer) {
    double value = (double)result->payload;
    memcpy(&result->payload, &value, sizeof value);
  } else if (wanted != TERRACE_NONE && !is_integer && result->kind != wanted) {
    return terrace_fail("TypeError", "expected it to return %k, found %k", (int64_t)wanted, (int64_t)result->kind);
  }
  result->kind = wanted;
  return 0;
}

/* Calls the packed function `name`, whose result must be of the kind `wanted`, unless that is none. A
   failure's message starts with `place`, if that is not empty. */
TERRACE_INTERNAL int32_t terrace_invoke_packed(const char *place, const char *name, const terrace_any *arguments,
                                               int32_t count, int32_t wanted, terrace_any *result) {
  const terrace_registered *entry = terrace_find(name);
  void *function = entry ? NULL : terrace_ffi_find(name);
  if (!entry && !function) return terrace_fail_unknown(place, name);
  *result = (terrace_any){TERRACE_NONE, 0, 0};
  terrace_thread_error.kind = NULL;
  int32_t status = terrace_check_apart(arguments, count), is_foreign = status == 0 && function;
  if (is_foreign) status = terrace_ffi_call(function, arguments, count, result);
  else if (status == 0) status = entry->function(entry->context, arguments, count, result);
  if (function) TVMFFIObjectDecRef(function);
  if (status == 0 && terrace_convert_result(result, wanted) == 0) return 0;

  char prefix[sizeof terrace_thread_error.message];
  snprintf(prefix, sizeof prefix, "%s%s\"%s\" failed: ", place, *place ? ": " : "", name);
  if (is_foreign && status != 0) return terrace_ffi_fail(prefix);
  if (!terrace_thread_error.kind) return terrace_fail("RuntimeError", "%sit gave no reason", prefix);
  return terrace_fail(terrace_thread_error.kind, "%s%s", prefix, terrace_thread_error.message);
}

/* Reads the letters from `letter` on. Each tensor has a frame of its own, which holds its shape. */
static int32_t terrace_gather(const char *place, const char *name, const char *letter, va_list *values,
                              terrace_any *arguments, int32_t count) {
  for (; *letter == 'b' || *letter == 'i' || *letter == 'f'; letter++) {
    terrace_any *argument = &arguments[count++];
    *argument = (terrace_any){*letter == 'b' ? TERRACE_BOOL : *letter == 'i' ? TERRACE_INT : TERRACE_FLOAT, 0, 0};
    if (*letter == 'f') memcpy(&argument->payload, &(double){va_arg(*values, double)}, sizeof(double));
    else argument->payload = va_arg(*values, int64_t);
  }
  if (*letter == 'r' || *letter == 'w') {
    void *data = va_arg(*values, void *);
    int64_t dtype = va_arg(*values, int64_t), rank = va_arg(*values, int64_t), shape[rank + 1];
    for (int64_t axis = 0; axis < rank; axis++) {
      int64_t extent = va_arg(*values, int64_t);
      shape[axis] = extent < 0 ? 0 : extent;
    }
    terrace_tensor tensor = {data, 1, 0, (int32_t)rank, (uint8_t)dtype, (uint8_t)(dtype >> 8), 1, shape, NULL, 0};
    arguments[count] = (terrace_any){TERRACE_TENSOR, *letter == 'w', (intptr_t)&tensor};
    return terrace_gather(place, name, letter + 1, values, arguments, count + 1);
  }
  terrace_any result;
  int32_t wanted = *letter == 'I' ? TERRACE_INT : *letter == 'F' ? TERRACE_FLOAT : TERRACE_NONE;
  if (terrace_invoke_packed(place, name, arguments, count, wanted, &result) != 0) return -1;
  if (wanted != TERRACE_NONE) memcpy(va_arg(*values, void *), &result.payload, sizeof result.payload);
  return 0;
}

/* What `rt.packed` becomes; that op documents the signature. */
TERRACE_INTERNAL int32_t terrace_call_packed(const char *place, const char *name, const char *signature, ...) {
  terrace_any arguments[strlen(signature) + 1];
  va_list values;
  va_start(values, signature);
  int32_t status = terrace_gather(place, name, signature, &values, arguments, 0);
  va_end(values);
  return status;
}
