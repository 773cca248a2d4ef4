// Runs maps from texts, and draws seeded numbers.
#pragma once

#include <map>
#include <random>
#include <string>
#include <vector>

#include "graft/graft.h"

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  int below(int count) { return static_cast<int>(engine_() % static_cast<unsigned>(count)); }
  bool oneIn(int count) { return below(count) == 0; }

 private:
  std::mt19937 engine_;
};

struct Outcome {
  std::string output;
  std::string error;
  std::vector<graft::Reject> rejects;
};

inline graft::Map compile(const std::string& structure, const std::string& map) {
  return graft::Map::fromTexts({"test.map", {{"in.structure", structure}, {"test.map", "input in\n" + map}}});
}

inline Outcome runMap(const graft::Map& map, const std::vector<std::string>& documents, graft::RunOptions options,
                      bool rejects = false, bool piped = false) {
  Outcome outcome;
  std::vector<graft::Input> inputs;
  for (const std::string& document : documents) {
    const auto read = [rest = std::string_view(document)](char* into, std::size_t size) mutable {
      const std::size_t count = rest.copy(into, size);
      rest.remove_prefix(count);
      return count;
    };
    inputs.push_back(piped ? graft::Input::reader(read, "in") : graft::Input::memory(document, "in"));
  }
  if (rejects) options.onReject = [&](const graft::Reject& reject) { outcome.rejects.push_back(reject); };
  try {
    map.run(inputs, {graft::Output::memory(outcome.output)}, options);
  } catch (const graft::Error& error) {
    outcome.error = error.what();
  }
  return outcome;
}

// The first is one batch; the last has so little memory that everything held goes to disk.
inline std::vector<graft::Settings> waysToRun() {
  return {{.threads = 1, .batchBytes = 1 << 24}, {.threads = 1, .batchBytes = 1},
          {.threads = 4, .batchBytes = 1},       {.threads = 2, .batchBytes = 90},
          {.threads = 3, .batchBytes = 700},     {.threads = 2, .memory = 1000, .batchBytes = 300}};
}
