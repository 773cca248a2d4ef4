// The types that every text of an element could be read as.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "importers/sketch.h"
#include "values/convert.h"

namespace graft::core {

class TypeGuess {
 public:
  // A type and its spelling. There are few, and they are made once.
  struct Reading {
    Type type = Type::None;
    Spelling spelling;
    std::map<std::string, std::string> options;
    bool monthFirst = false;
  };
  struct Candidate {
    const Reading* reading = nullptr;
    bool writesBack = true;
  };

  void add(std::string_view text);
  void merge(const TypeGuess& other);
  // Gives a string the guessed type if `apply` is set and that is safe, and otherwise a remark that names it.
  void describe(Sketch& sketch, bool apply, bool datesOnly) const;

 private:
  bool isNewShape(std::string_view text);

  std::vector<Candidate> candidates_;  // the likeliest first
  std::vector<std::uint64_t> shapes_;  // of texts that have been tried, by their hash
  bool started_ = false;
  bool blanks_ = false;  // as any other type they would be lost
};

}  // namespace graft::core
