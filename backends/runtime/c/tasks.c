
/* ---- Dataflow regions ----
   Each stage is a task: a coroutine with a stack of its own, on the calling thread. It runs until a
   stream is empty or full, and then hands over to the next task that can go on.

   Generated code shares a state of 64-bit words with this file: the region, the number of the task that
   is starting, and for each channel the numbers of items written and read. Before a region starts, the
   first word is null, or the region around it whose streams it uses; their tasks then take turns too.

   The plan is text. Its first line has the numbers of tasks and channels. Each task has a line with its
   name. Each channel has one with its writer, its reader (-1 for none) and its name, and one with its place. */

typedef struct terrace_task terrace_task;
typedef struct terrace_region terrace_region;

enum { TERRACE_ITEM, TERRACE_ROOM, TERRACE_END, TERRACE_OWN_STAGES };

struct terrace_task {
  void *stack_pointer; /* first, for terrace_switch */
  terrace_task *next;  /* in the ring of those that have not ended */
  /* It can go on once *watched differs from unchanged. */
  const int64_t *watched;
  int64_t unchanged;
  /* What it waits for, and where. */
  const terrace_region *waits_in;
  const char *place;
  int64_t awaited, subject;
  terrace_task *previous;
  terrace_region *region;
  char *stack;
  int64_t ended;
  int visits;
};

typedef struct {
  terrace_task *current;
  terrace_task *caller; /* stands for the code that started the outermost region */
  int32_t status;       /* once it is -1, every wait fails, so that each task frees its temporaries */
} terrace_scheduler;

struct terrace_region {
  terrace_scheduler *scheduler;
  int64_t *state;
  terrace_task *tasks;
  int64_t count, running, ended;
  int32_t (*body)(void *captures);
  void *captures;
  const char *place, *plan;
};

/* Saves the registers that a call preserves, and returns `status` in another task. A task that has not
   started gets `status` and `to` as its arguments. */
__attribute__((visibility("hidden"))) int32_t terrace_switch(int32_t status, terrace_task *to, terrace_task *from);

#define TERRACE_ASSEMBLY(code)                                                                        \
  __asm__(".pushsection .text\n.weak terrace_switch\n.hidden terrace_switch\n"                        \
          ".type terrace_switch, %function\n.p2align 4\nterrace_switch:\n" code                       \
          ".size terrace_switch, .-terrace_switch\n.popsection\n")
#if defined __x86_64__
/* The words of a saved frame, and the one that says where to go on. A return would always be mispredicted. */
enum { TERRACE_FRAME_WORDS = 8, TERRACE_RESUME_WORD = 6 };
TERRACE_ASSEMBLY("push %rbp\npush %rbx\npush %r12\npush %r13\npush %r14\npush %r15\n"
                 "mov %rsp, (%rdx)\nmov (%rsi), %rsp\n"
                 "pop %r15\npop %r14\npop %r13\npop %r12\npop %rbx\npop %rbp\n"
                 "mov %edi, %eax\npop %rcx\njmp *%rcx\n");
#elif defined __aarch64__
enum { TERRACE_FRAME_WORDS = 20, TERRACE_RESUME_WORD = 11 };
#define TERRACE_PAIRS(move)                                                                           \
  move " x19, x20, [sp]\n" move " x21, x22, [sp, 16]\n" move " x23, x24, [sp, 32]\n"                  \
  move " x25, x26, [sp, 48]\n" move " x27, x28, [sp, 64]\n" move " x29, x30, [sp, 80]\n"              \
  move " d8, d9, [sp, 96]\n" move " d10, d11, [sp, 112]\n" move " d12, d13, [sp, 128]\n"              \
  move " d14, d15, [sp, 144]\n"
TERRACE_ASSEMBLY("sub sp, sp, 160\n" TERRACE_PAIRS("stp") "mov x9, sp\nstr x9, [x2]\nldr x9, [x1]\nmov sp, x9\n"
                 TERRACE_PAIRS("ldp") "add sp, sp, 160\nret\n");
#else
#error "dataflow regions need x86-64 or AArch64"
#endif

/* ---- Stacks ----
   Only the pages that a task touches take memory. Those of ended tasks are kept for the next region. */

enum { TERRACE_STACK = 2 << 20, TERRACE_GUARD = 256 << 10, TERRACE_SPARE_STACKS = 1024 };

static struct {
  atomic_int locked;
  int count;
  char *stacks[TERRACE_SPARE_STACKS];
} terrace_spare_stacks;

/* Keeps `stack` if there is room, or takes one if it is null. Returns the stack that is not kept. */
static char *terrace_trade_stack(char *stack) {
  while (atomic_exchange_explicit(&terrace_spare_stacks.locked, 1, memory_order_acquire)) {}
  if (!stack && terrace_spare_stacks.count > 0) stack = terrace_spare_stacks.stacks[--terrace_spare_stacks.count];
  else if (stack && terrace_spare_stacks.count < TERRACE_SPARE_STACKS) {
    terrace_spare_stacks.stacks[terrace_spare_stacks.count++] = stack;
    stack = NULL;
  }
  atomic_store_explicit(&terrace_spare_stacks.locked, 0, memory_order_release);
  return stack;
}

static char *terrace_new_stack(void) {
  char *stack = terrace_trade_stack(NULL);
  if (stack) return stack;
  stack = mmap(NULL, TERRACE_STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (stack == MAP_FAILED) return NULL;
  if (mprotect(stack, TERRACE_GUARD, PROT_NONE) == 0) return stack;
  munmap(stack, TERRACE_STACK);
  return NULL;
}

/* ---- Reports ---- */

/* A line of the plan, as the arguments of "%.*s". */
#define TERRACE_LINE(line) (int)strcspn(line, "\n"), line

static const char *terrace_plan_line(const terrace_region *region, int64_t number) {
  const char *line = region->plan;
  while (number-- > 0) line = strchr(line, '\n') + 1;
  return line;
}

static const char *terrace_task_name(const terrace_task *task) {
  return terrace_plan_line(task->region, 1 + (task - task->region->tasks));
}

typedef struct {
  terrace_task *writer, *reader;
  const char *name, *place;
  int64_t written, read;
} terrace_channel;

static terrace_channel terrace_find_channel(const terrace_region *region, int64_t number) {
  char *name;
  int64_t writer = strtoll(terrace_plan_line(region, 1 + region->count + 2 * number), &name, 10);
  int64_t reader = strtoll(name, &name, 10);
  return (terrace_channel){writer < 0 ? NULL : region->tasks + writer, reader < 0 ? NULL : region->tasks + reader,
                           name + 1, strchr(name, '\n') + 1,
                           region->state[2 + 2 * number], region->state[3 + 2 * number]};
}

/* The task without which a blocked one cannot go on, if there is any. */
static terrace_task *terrace_awaited_task(const terrace_task *task) {
  terrace_task *tasks = task->waits_in->tasks;
  if (task->awaited == TERRACE_END) return tasks + task->subject;
  if (task->awaited == TERRACE_OWN_STAGES) {
    while (tasks->ended) tasks++;
    return tasks;
  }
  terrace_channel channel = terrace_find_channel(task->waits_in, task->subject);
  return task->awaited == TERRACE_ITEM ? channel.writer : channel.reader;
}

static int terrace_describe_wait(char *text, size_t room, const terrace_task *task) {
  char what[320] = "end";
  if (task->awaited == TERRACE_ITEM || task->awaited == TERRACE_ROOM) {
    terrace_channel channel = terrace_find_channel(task->waits_in, task->subject);
    if (task->awaited == TERRACE_ITEM) snprintf(what, sizeof what, "write %.*s, which is empty", TERRACE_LINE(channel.name));
    else snprintf(what, sizeof what, "read %.*s, which is full at depth %" PRId64, TERRACE_LINE(channel.name),
                  channel.written - channel.read);
  }
  const char *name = terrace_task_name(task), *other = terrace_task_name(terrace_awaited_task(task));
  return snprintf(text, room, "\n%s: %.*s waits for %.*s to %s", task->place, TERRACE_LINE(name), TERRACE_LINE(other), what);
}

static int32_t terrace_report_cycle(const terrace_task *first) {
  terrace_error error = {"RuntimeError", {0}};
  const size_t room = sizeof error.message - sizeof "\nand so on";
  size_t length = (size_t)snprintf(error.message, room, "%s: deadlock: these stages wait in a cycle", first->region->place);
  const terrace_task *task = first;
  do {
    size_t added = length < room ? (size_t)terrace_describe_wait(error.message + length, room - length, task) : room;
    if (length + added >= room) {
      strcpy(error.message + (length < room ? length : room - 1), "\nand so on");
      break;
    }
    length += added;
    task = terrace_awaited_task(task);
  } while (task != first);
  return terrace_raise(&error);
}

/* `task` waits on a stream whose other end has ended, or is missing. */
static int32_t terrace_report_forsaken(const terrace_task *task, const terrace_task *other) {
  terrace_error error = {"RuntimeError", {0}};
  terrace_channel channel = terrace_find_channel(task->waits_in, task->subject);
  const char *name = terrace_task_name(task), *ended = other ? terrace_task_name(other) : "";
  int reads = task->awaited == TERRACE_ITEM;
  char reason[320];
  if (!other) snprintf(reason, sizeof reason, "no stage %s it", reads ? "writes" : "reads");
  else snprintf(reason, sizeof reason, "%.*s has ended after %s %" PRId64, TERRACE_LINE(ended),
                reads ? "writing" : "reading", reads ? channel.written : channel.read);
  snprintf(error.message, sizeof error.message, "%s: %.*s waits for %s %.*s, but %s", task->place, TERRACE_LINE(name),
           reads ? "an item of" : "room in", TERRACE_LINE(channel.name), reason);
  return terrace_raise(&error);
}

/* No task can go on. Follows the waits from the first one to their cause. */
__attribute__((cold, noinline)) static int32_t terrace_report_stall(const terrace_scheduler *scheduler) {
  terrace_task *task = scheduler->caller;
  while (task->visits++ == 0) {
    terrace_task *other = terrace_awaited_task(task);
    if (!other || other->ended) return terrace_report_forsaken(task, other);
    task = other;
  }
  return terrace_report_cycle(task);
}

static int32_t terrace_report_leftover(const terrace_region *region, int64_t number) {
  terrace_error error = {"RuntimeError", {0}};
  terrace_channel channel = terrace_find_channel(region, number);
  snprintf(error.message, sizeof error.message,
           "%.*s: expected %.*s to be empty when its stages end, found %" PRId64 " written and %" PRId64 " read",
           TERRACE_LINE(channel.place), TERRACE_LINE(channel.name), channel.written, channel.read);
  return terrace_raise(&error);
}

/* ---- Taking turns ---- */

/* After a failure, a task that has stages of its own still outlives them. */
__attribute__((cold, noinline)) static terrace_task *terrace_next_to_fail(terrace_scheduler *scheduler, terrace_task *task) {
  if (!scheduler->status) scheduler->status = terrace_report_stall(scheduler);
  while (task->awaited == TERRACE_OWN_STAGES && *task->watched == task->unchanged) task = task->next;
  return task;
}

/* Runs the next task that can go on. Returns once the current one can. */
static inline int32_t terrace_yield(terrace_scheduler *scheduler) {
  terrace_task *from = scheduler->current, *first = from->next, *to = first;
  while (*to->watched == to->unchanged && (to = to->next) != first) {}
  if (scheduler->status || *to->watched == to->unchanged) to = terrace_next_to_fail(scheduler, first);
  scheduler->current = to;
  return terrace_switch(scheduler->status, to, from);
}

static void terrace_start_task(int32_t status, terrace_task *task) {
  terrace_region *region = task->region;
  region->state[1] = task - region->tasks;
  if (!status && region->body(region->captures)) region->scheduler->status = -1;
  task->ended = 1;
  region->ended = --region->running == 0;
  task->previous->next = task->next;
  task->next->previous = task->previous;
  terrace_yield(region->scheduler);
}

/* Waits for an item in the empty channel `subject`, for room in the full one, or for the end of the task
   of that number. The further arguments only tell the compiler which buffers may change meanwhile. */
TERRACE_INTERNAL int32_t terrace_wait(const char *place, int64_t awaited, int64_t *state, int64_t subject, ...) {
  const terrace_region *region = (terrace_region *)(intptr_t)state[0];
  terrace_task *task = region->scheduler->current;
  if (awaited == TERRACE_END && region->tasks[subject].ended) return 0;
  task->watched = awaited == TERRACE_END ? &region->tasks[subject].ended : state + 2 + 2 * subject + awaited;
  task->unchanged = *task->watched;
  task->waits_in = region, task->place = place, task->awaited = awaited, task->subject = subject;
  return terrace_yield(region->scheduler);
}

/* Makes a task that can start, and puts it in the ring before `next`. */
static void terrace_add_task(terrace_task *task, terrace_task *next) {
  /* Stacks that all began at one offset would evict each other from the cache. */
  size_t stagger = (size_t)(task - task->region->tasks) % 64 * 576;
  uintptr_t *frame = (uintptr_t *)(task->stack + TERRACE_STACK - stagger) - TERRACE_FRAME_WORDS;
  memset(frame, 0, TERRACE_FRAME_WORDS * sizeof *frame);
  frame[TERRACE_RESUME_WORD] = (uintptr_t)terrace_start_task;
  task->stack_pointer = frame, task->watched = &task->ended, task->unchanged = -1;
  task->next = next, task->previous = next->previous;
  task->previous->next = next->previous = task;
}

/* Runs `body` once for each task of the plan. */
TERRACE_INTERNAL int32_t terrace_run_tasks(const char *place, const char *plan, int64_t *state,
                                           int32_t (*body)(void *captures), void *captures) {
  char *rest;
  int64_t count = strtoll(plan, &rest, 10), channels = strtoll(rest, NULL, 10), made = 0;
  if (count == 0) return 0;
  terrace_task caller = {.next = &caller, .previous = &caller};
  terrace_scheduler own = {&caller, &caller, 0};
  terrace_scheduler *scheduler = state[0] ? ((terrace_region *)(intptr_t)state[0])->scheduler : &own;
  terrace_task *tasks = terrace_alloc(count * (int64_t)sizeof *tasks), *parent = scheduler->current;
  if (!tasks) return -1;
  terrace_region region = {scheduler, state, tasks, count, count, 0, body, captures, place, plan};
  state[0] = (intptr_t)&region;
  memset(state + 2, 0, 2 * (size_t)channels * sizeof *state);
  for (char *stack; made < count && (stack = terrace_new_stack()); made++)
    tasks[made] = (terrace_task){.region = &region, .stack = stack};

  int32_t status;
  if (made < count) status = terrace_fail("MemoryError", "%s: out of memory: cannot make stacks for %d stages", place, count);
  else {
    terrace_task *next = parent->next;
    for (int64_t number = 0; number < count; number++) terrace_add_task(tasks + number, next);
    parent->watched = &region.ended, parent->unchanged = 0;
    parent->waits_in = &region, parent->place = place, parent->awaited = TERRACE_OWN_STAGES;
    status = terrace_yield(scheduler);
  }
  for (int64_t number = 0; !status && number < channels; number++)
    if (state[2 + 2 * number] != state[3 + 2 * number]) status = terrace_report_leftover(&region, number);
  while (made-- > 0)
    if (terrace_trade_stack(tasks[made].stack)) munmap(tasks[made].stack, TERRACE_STACK);
  terrace_free(tasks);
  state[0] = 0;
  return status;
}
