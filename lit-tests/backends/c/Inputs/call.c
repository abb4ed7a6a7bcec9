/* Calls ENTRY once for each group of arguments, and prints whether it succeeded.
   Groups are separated by `--`. An argument is an integer, `=N` for the same
   tensor as argument N, or a tensor such as f32:3,4 or, transposed, f32:3,4:T. Each tensor has a block
   of its own exact size, one element off any larger alignment, so a sanitizer sees every stray access. */
#include PROGRAM

enum { MAX_ARGUMENTS = 8, MAX_RANK = 4 };

typedef struct {
  terrace_tensor tensor;
  int64_t shape[MAX_RANK], strides[MAX_RANK];
} owned_tensor;

static void make_tensor(owned_tensor *owned, char *text) {
  terrace_tensor *tensor = &owned->tensor;
  *tensor = (terrace_tensor){.device_type = 1, .lanes = 1, .shape = owned->shape};
  tensor->code = *text == 'f' ? 2 : *text == 'u';
  tensor->bits = strtol(text + 1, &text, 10);
  size_t size = tensor->byte_offset = tensor->bits / 8;
  do size *= owned->shape[tensor->rank++] = strtol(text + 1, &text, 10);
  while (*text == ',');
  if (*text) {
    owned->strides[0] = 1, owned->strides[1] = owned->shape[0];
    tensor->strides = owned->strides;
  }
  tensor->data = memset(malloc(tensor->byte_offset + size), 1, tensor->byte_offset + size);
}

int main(int argc, char **argv) {
  for (int at = 1; at < argc; at++) {
    owned_tensor tensors[MAX_ARGUMENTS] = {0};
    terrace_any arguments[MAX_ARGUMENTS], result = {0, 0, 0};
    int count = 0;
    for (; at < argc && strcmp(argv[at], "--"); at++, count++) {
      char *text = argv[at];
      if (*text == '=') arguments[count] = arguments[atoi(text + 1)];
      else if (!strchr(text, ':')) arguments[count] = (terrace_any){1, 0, strtoll(text, NULL, 10)};
      else {
        make_tensor(&tensors[count], text);
        arguments[count] = (terrace_any){7, 0, (intptr_t)&tensors[count].tensor};
      }
    }
    if (ENTRY(NULL, arguments, count, &result) == 0) puts("ok");
    else printf("failed: %s\n", terrace_last_error());
    while (count--) free(tensors[count].tensor.data);
  }
  return 0;
}
