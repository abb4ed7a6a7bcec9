/* Between arrays as they cross Terrace's boundaries and the types of a design. */
#pragma once
#include <cstdio>
#include <hls_stream.h>
#include <type_traits>

/* Calls the design on its parameters and then its results. It returns 0, or -1 with a message in `error`. */
extern "C" __attribute__((visibility("default"))) int terrace_simulate(
    void *const *data, const int64_t *bytes, const int64_t *extents, char *error, size_t room);

namespace terrace_sim {

/* The size of an element at a boundary: the smallest standard type that holds it, or else 64-bit limbs. */
constexpr size_t boundary_bytes(int width) {
  return width <= 8 ? 1 : width <= 16 ? 2 : width <= 32 ? 4 : (width + 63) / 64 * 8;
}

/* The vendor's numbers are converted. */
template <class T, bool IsPlain = std::is_arithmetic<T>::value> class Port {
  static constexpr size_t size = boundary_bytes(T::width), limb_size = size < 8 ? size : 8;
  char *data;
  size_t count;
  bool is_signed;
  std::unique_ptr<T[]> items;

  template <class Visit> void each_limb(Visit visit) {
    for (size_t at = 0; at < count; at++)
      for (int low = 0; low < T::width; low += 64)
        visit(items[at], std::min(low + 63, T::width - 1), low, data + at * size + low / 8);
  }

public:
  Port(void *data, int64_t bytes, bool is_signed)
      : data(static_cast<char *>(data)), count(bytes / size), is_signed(is_signed), items(new T[count]) {
    each_limb([](T &item, int high, int low, const char *place) {
      unsigned long long limb = 0;
      memcpy(&limb, place, limb_size);
      item.range(high, low) = limb;
    });
  }

  T *get() { return items.get(); }

  void store() {
    each_limb([this](T &item, int high, int low, char *place) {
      uint64_t limb = item.range(high, low).to_uint64();
      if (is_signed && limb >> (high - low)) limb |= ~uint64_t(0) << (high - low);
      memcpy(place, &limb, limb_size);
    });
  }
};

/* C++'s own numbers are used where they are. One bit is a bool, which a signed type stores as -1. */
template <class T> class Port<T, true> {
  unsigned char *data;
  int64_t truths;
  bool is_signed;

public:
  Port(void *given, int64_t bytes, bool is_signed)
      : data(static_cast<unsigned char *>(given)), truths(std::is_same<T, bool>::value ? bytes : 0), is_signed(is_signed) {
    if (truths) copy.reset(new bool[truths]);
    for (int64_t at = 0; at < truths; at++) copy[at] = data[at] & 1;
  }

  T *get() { return static_cast<T *>(truths ? static_cast<void *>(copy.get()) : data); }

  void store() {
    for (int64_t at = 0; at < truths; at++) data[at] = is_signed ? -copy[at] : copy[at];
  }

private:
  std::unique_ptr<bool[]> copy;
};

/* Runs `body` on a stack of this size, and turns what it throws into a message. */
inline int run(size_t stack, char *error, size_t room, const std::function<void()> &body) {
  int status = -1;
  std::function<void()> guarded = [&] {
    try {
      body();
      status = 0;
    } catch (const std::exception &failure) {
      snprintf(error, room, "%s", failure.what());
    }
  };
  const auto call = [](void *function) -> void * { return (*static_cast<std::function<void()> *>(function))(), nullptr; };
  pthread_t thread;
  stack_bytes() = stack;
  if (spawn(thread, call, &guarded)) pthread_join(thread, nullptr);
  else snprintf(error, room, "cannot start a thread with a stack of %zu bytes", stack);
  return status;
}

} // namespace terrace_sim
