/* Runs a design on the files of a folder, and compares its outputs with the interpreter's.

   For argument N, N.before holds its elements. An output also has N.after, and N.tolerances with three
   int64_t for each element that may differ: its position, and its least and greatest rank. */
#pragma once
#include <fstream>
#include <iterator>
#include <map>
#include <terrace_ports.h>

namespace terrace_sim {

using Bytes = std::vector<char>;

struct Argument {
  const char *label;
  bool is_output;
  int width;
  /* The bits of its infinity, or 0 for an integer. */
  uint64_t infinity;

  /* An integer is its own rank. A float's is the bits of its magnitude, inverted if it is negative. */
  int64_t rank(const char *element) const {
    uint64_t bits = 0;
    memcpy(&bits, element, std::min<size_t>(boundary_bytes(width), 8));
    const uint64_t sign = uint64_t(1) << (std::min(width, 64) - 1), rest = bits & (sign - 1);
    return !(bits & sign) ? rest : infinity ? ~rest : rest - sign;
  }

  bool is_nan(const char *element) const { return infinity && uint64_t(std::max(rank(element), ~rank(element))) > infinity; }

  std::string show(const char *element) const {
    std::string digits = "0x";
    for (size_t at = boundary_bytes(width); at--;)
      for (int shift : {4, 0}) digits += "0123456789abcdef"[element[at] >> shift & 15];
    return digits;
  }
};

inline Bytes read_file(const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  return Bytes(std::istreambuf_iterator<char>(file), {});
}

/* Reports the first element that differs, and returns how many do. */
inline size_t compare(const Argument &argument, const Bytes &found, const std::string &stem) {
  const Bytes expected = read_file(stem + ".after"), listed = read_file(stem + ".tolerances");
  if (expected.size() != found.size()) throw std::runtime_error("expected " + stem + ".after to be as long as its .before");
  std::map<size_t, std::pair<int64_t, int64_t>> tolerances;
  int64_t entry[3];
  for (size_t at = 0; at + sizeof entry <= listed.size(); at += sizeof entry) {
    memcpy(entry, &listed[at], sizeof entry);
    tolerances[entry[0]] = {entry[1], entry[2]};
  }
  size_t size = boundary_bytes(argument.width), wrong = 0;
  for (size_t at = 0; at < found.size() / size; at++) {
    const char *right = &expected[at * size], *given = &found[at * size];
    const auto bound = tolerances.find(at);
    const bool agrees = bound == tolerances.end()
        ? !memcmp(right, given, size) || (argument.is_nan(right) && argument.is_nan(given))
        : bound->second.first <= argument.rank(given) && argument.rank(given) <= bound->second.second;
    if (!agrees && !wrong++)
      fprintf(stderr, "%s differs from the interpreter at element %zu: expected the bits %s, found %s\n",
              argument.label, at, argument.show(right).c_str(), argument.show(given).c_str());
  }
  return wrong;
}

/* The exit status of the test bench. */
inline int test(const std::string &folder, const std::vector<int64_t> &extents, const std::vector<Argument> &arguments) try {
  std::deque<Bytes> arrays;
  std::vector<void *> data;
  std::vector<int64_t> bytes;
  const auto stem = [&](size_t at) { return folder + "/" + std::to_string(at); };
  for (size_t at = 0; at < arguments.size(); at++) {
    arrays.push_back(read_file(stem(at) + ".before"));
    data.push_back(arrays[at].data());
    bytes.push_back(arrays[at].size());
  }
  Bytes error(16 << 10);
  if (terrace_simulate(data.data(), bytes.data(), extents.data(), error.data(), error.size())) throw std::runtime_error(error.data());
  size_t total = 0, wrong = 0;
  for (size_t at = 0; at < arguments.size(); at++) {
    if (!arguments[at].is_output) continue;
    total += arrays[at].size() / boundary_bytes(arguments[at].width);
    wrong += compare(arguments[at], arrays[at], stem(at));
  }
  printf("%s: %zu of %zu elements differ\n", wrong ? "failed" : "passed", wrong, total);
  return wrong ? 1 : 0;
} catch (const std::exception &failure) {
  fprintf(stderr, "failed: %s\n", failure.what());
  return 1;
}

} // namespace terrace_sim
