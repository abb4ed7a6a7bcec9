/* Bounded streams, and stages as threads, for simulation. Synthesis gets the vendor's header. */
#ifdef __SYNTHESIS__
#include_next <hls_stream.h>
#elif !defined TERRACE_SIMULATION
#define TERRACE_SIMULATION
#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <cstring>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <pthread.h>
#include <stdexcept>
#include <string>
#include <terrace_wide.h>
#include <tuple>
#include <vector>

#define TERRACE_STAGE(function) terrace_region.start(function)
#define TERRACE_JOIN() terrace_region.join()
#define TERRACE_FAIL(...) terrace_sim::fail(__VA_ARGS__)

namespace terrace_sim {

using Lock = std::unique_lock<std::mutex>;
struct Region;

/* In the message, %d shows the next value and %% is %. */
template <class... Values> [[noreturn]] void fail(const char *format, Values... values) {
  const int64_t numbers[] = {int64_t(values)..., 0}, *next = numbers;
  std::string message;
  for (const char *at = format; *at; at++) {
    if (*at == '%' && *++at == 'd') message += std::to_string(*next++);
    else message += *at;
  }
  throw std::runtime_error(message);
}

/* A temporary of host code. */
template <class T> std::unique_ptr<T[]> allocate(const std::string &place, std::vector<int64_t> shape) {
  size_t count = 1;
  bool overflows = false;
  for (int64_t size : shape) overflows |= __builtin_mul_overflow(count, std::max<int64_t>(size, 0), &count);
  T *data = overflows || count > PTRDIFF_MAX / sizeof(T) ? nullptr : new (std::nothrow) T[count];
  if (!data) fail((place + ": out of memory").c_str());
  return std::unique_ptr<T[]>(data);
}

/* On-chip arrays are local variables, so each thread's stack has room for all of them. */
inline size_t &stack_bytes() {
  static size_t bytes = 64 << 20;
  return bytes;
}

inline bool spawn(pthread_t &thread, void *(*body)(void *), void *argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes());
  const int status = pthread_create(&thread, &attributes, body, argument);
  pthread_attr_destroy(&attributes);
  return status == 0;
}

/* A stream, whatever it holds. One that no region has declared is unbounded, and never waits. */
struct Channel {
  std::string name = "a stream", place;
  Region *region = nullptr;
  int writer = -1, reader = -1;
  uint64_t depth = UINT64_MAX, puts = 0, takes = 0;
  struct Task *waiter = nullptr;
};

/* A stage, or one member of a grid. */
struct Task {
  std::string name, place;
  Region *region = nullptr;
  std::vector<int> earlier;
  std::function<void()> body;
  std::condition_variable woken;
  bool has_ended = false, is_waiting = false;
  /* While it waits: for this stream, or else for this task to end. */
  Channel *channel = nullptr;
  Task *awaited = nullptr;
  std::vector<Task *> followers;
};

inline Task *&current() {
  static thread_local Task *task = nullptr;
  return task;
}

/* What an outermost region shares with those inside it. The mutex guards all their tasks and streams. */
struct World {
  std::mutex mutex;
  Region *root = nullptr;
  std::vector<Task *> tasks;
  int running = 0;
  std::string failure;

  void wake(Task *task) {
    if (!task || !task->is_waiting) return;
    task->is_waiting = false;
    running++;
    task->woken.notify_one();
  }

  /* The first failure is kept, and ends every task when that next waits. */
  void abandon(const std::string &message) {
    if (failure.empty()) failure = message;
    for (Task *task : tasks) wake(task);
  }

  void check() const {
    if (!failure.empty()) throw std::runtime_error(failure);
  }

  void wait(Lock &lock, Channel *channel, Task *awaited) {
    check();
    Task &task = *current();
    task.channel = channel, task.awaited = awaited, task.is_waiting = true;
    if (channel) channel->waiter = &task;
    else awaited->followers.push_back(&task);
    stop_running();
    task.woken.wait(lock, [&] { return !task.is_waiting; });
    check();
  }

  inline void stop_running();
};

/* `name`, or `name[1, 2]` for that member of a grid or an array. */
inline std::string member_name(const std::string &name, const std::vector<int> &shape, int position) {
  std::string indices;
  for (size_t axis = shape.size(); axis--; position /= shape[axis])
    indices = std::to_string(position % shape[axis]) + (indices.empty() ? "" : ", ") + indices;
  return shape.empty() ? name : name + "[" + indices + "]";
}

struct Region {
  std::string place;
  World own, &world;
  std::deque<Task> tasks;
  std::vector<Channel *> channels;
  size_t started = 0;

  explicit Region(const char *place) : place(place), world(current() ? current()->region->world : own) { own.root = this; }

  /* `ends` has the numbers of the tasks that write and read each member, or -1. */
  template <class Streams>
  void stream(Streams &streams, const char *name, const char *at, uint64_t depth, const std::vector<int> &ends) {
    const size_t first = channels.size();
    const std::vector<int> shape = collect(streams);
    for (size_t member = 0; first + member < channels.size(); member++) {
      Channel &channel = *channels[first + member];
      channel.name = member_name(name, shape, member), channel.place = at, channel.region = this;
      channel.depth = depth, channel.writer = ends[2 * member], channel.reader = ends[2 * member + 1];
    }
  }

  /* Its members start once the `earlier` tasks, whose buffers they use, have ended. */
  void stage(const char *name, const char *at, const std::vector<int> &grid, const std::vector<int> &earlier) {
    int count = 1;
    for (int size : grid) count *= size;
    for (int member = 0; member < count; member++) {
      tasks.emplace_back();
      Task &task = tasks.back();
      task.name = member_name(name, grid, member), task.place = at, task.region = this, task.earlier = earlier;
    }
  }

  /* Calling the result gives the next task its body. */
  template <class... Parameters> auto start(void (*function)(Parameters...)) {
    return [this, function](Parameters... arguments) {
      std::tuple<Parameters...> kept(arguments...);
      tasks[started++].body = [function, kept] { apply(function, kept, std::index_sequence_for<Parameters...>()); };
    };
  }

  /* Runs the tasks to their ends, and throws the first failure. */
  void join() {
    std::vector<pthread_t> threads;
    Lock lock(world.mutex);
    for (Task &task : tasks) {
      threads.emplace_back();
      if (!spawn(threads.back(), run, &task)) {
        threads.pop_back();
        world.abandon(task.place + ": cannot start a thread for " + task.name);
        break;
      }
      world.tasks.push_back(&task);
      world.running++;
    }
    try {
      for (Task &task : tasks)
        while (current() && !task.has_ended) world.wait(lock, nullptr, &task);
    } catch (const std::runtime_error &) {
      /* It is thrown again below, once no thread uses this region. */
    }
    lock.unlock();
    for (pthread_t thread : threads) pthread_join(thread, nullptr);
    lock.lock();
    const auto is_own = [this](Task *task) { return task->region == this; };
    world.tasks.erase(std::remove_if(world.tasks.begin(), world.tasks.end(), is_own), world.tasks.end());
    world.check();
    for (const Channel *channel : channels)
      if (channel->puts != channel->takes)
        throw std::runtime_error(channel->place + ": expected " + channel->name +
                                 " to be empty when its stages end, found " + std::to_string(channel->puts) +
                                 " written and " + std::to_string(channel->takes) + " read");
  }

private:
  std::vector<int> collect(Channel &channel) {
    channels.push_back(&channel);
    return {};
  }

  template <class Row, size_t Size> std::vector<int> collect(Row (&rows)[Size]) {
    std::vector<int> shape;
    for (Row &row : rows) shape = collect(row);
    shape.insert(shape.begin(), Size);
    return shape;
  }

  template <class Function, class Tuple, size_t... At>
  static void apply(Function function, const Tuple &arguments, std::index_sequence<At...>) {
    function(std::get<At>(arguments)...);
    (void)arguments;
  }

  static void *run(void *argument) {
    Task &task = *(current() = static_cast<Task *>(argument));
    World &world = task.region->world;
    Lock lock(world.mutex);
    try {
      for (int number : task.earlier)
        while (!task.region->tasks[number].has_ended) world.wait(lock, nullptr, &task.region->tasks[number]);
      world.check();
      lock.unlock();
      task.body();
      lock.lock();
    } catch (const std::exception &failure) {
      if (!lock) lock.lock();
      world.abandon(failure.what());
    }
    task.has_ended = true;
    if (world.failure.empty())
      for (Task *follower : task.followers) world.wake(follower);
    world.stop_running();
    return nullptr;
  }
};

/* Follows the waits from a task to their cause: a stream whose other end has gone, or a cycle. */
inline std::string explain_stall(Task *task) {
  std::vector<Task *> path;
  std::vector<std::string> notes;
  while (std::find(path.begin(), path.end(), task) == path.end()) {
    Task *other = task->awaited;
    std::string what = "end";
    if (const Channel *channel = task->channel) {
      const bool reads = channel->puts == channel->takes;
      const int end = reads ? channel->writer : channel->reader;
      other = end < 0 ? nullptr : &channel->region->tasks[end];
      if (!other || other->has_ended)
        return task->place + ": " + task->name + (reads ? " waits for an item of " : " waits for room in ") +
               channel->name + ", but " +
               (other ? other->name + " has ended after " + (reads ? "writing " : "reading ") + std::to_string(channel->takes)
                      : reads ? "no stage writes it" : "no stage reads it");
      what = reads ? "write " + channel->name + ", which is empty"
                   : "read " + channel->name + ", which is full at depth " + std::to_string(channel->depth);
    }
    path.push_back(task);
    notes.push_back("\n" + task->place + ": " + task->name + " waits for " + other->name + " to " + what);
    task = other;
  }
  std::string message = task->region->place + ": deadlock: these stages wait in a cycle";
  for (size_t at = std::find(path.begin(), path.end(), task) - path.begin(); at < notes.size(); at++) message += notes[at];
  return message;
}

inline void World::stop_running() {
  if (--running > 0 || !failure.empty()) return;
  for (Task &task : root->tasks)
    if (!task.has_ended) return abandon(explain_stall(&task));
}

} // namespace terrace_sim

namespace hls {

template <class T, int Depth = 0> class stream;

template <class T> class stream<T, 0> : public terrace_sim::Channel {
  std::deque<T> items;

  terrace_sim::Lock hold() const { return region ? terrace_sim::Lock(region->world.mutex) : terrace_sim::Lock(); }

  /* A stage that polls never waits, so this is where it learns of a failure. */
  size_t poll() const {
    const terrace_sim::Lock lock = hold();
    if (region) region->world.check();
    return items.size();
  }

  void moved(uint64_t &count) {
    count++;
    if (region && region->world.failure.empty()) region->world.wake(waiter);
    waiter = nullptr;
  }

public:
  stream() = default;
  explicit stream(const char *given) { name = given; }
  stream(const stream &) = delete;

  T read() {
    terrace_sim::Lock lock = hold();
    if (!region && items.empty()) throw std::runtime_error("expected an item in " + name + ", which no stage writes");
    while (items.empty()) region->world.wait(lock, this, nullptr);
    const T item = items.front();
    items.pop_front();
    moved(takes);
    return item;
  }

  void write(const T &item) {
    terrace_sim::Lock lock = hold();
    while (items.size() >= depth) region->world.wait(lock, this, nullptr);
    items.push_back(item);
    moved(puts);
  }

  size_t size() const { return poll(); }
  bool empty() const { return poll() == 0; }
  bool full() const { return poll() >= depth; }
  void read(T &item) { item = read(); }
  void operator>>(T &item) { item = read(); }
  void operator<<(const T &item) { write(item); }
  bool read_nb(T &item) { return !empty() && (item = read(), true); }
  bool write_nb(const T &item) { return !full() && (write(item), true); }
};

template <class T, int Depth> class stream : public stream<T, 0> {
public:
  using stream<T, 0>::stream;
};

} // namespace hls
#endif
