// The common ways of spelling dates and numbers that fit a text, for import and for the hints of errors.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "values/convert.h"

namespace graft::core {

struct DateGuess {
  std::string pattern;  // for compileDatePattern
  Type type = Type::Date;
  // Two guesses that agree in this never read one text as different days; they differ in padding or the like.
  bool monthFirst = false;
  bool writesBack = false;  // writes the text unchanged
};

// Every common pattern that reads the text, padded ones first: "01/02/2024" gives dd/MM/y, d/M/y, MM/dd/y and M/d/y.
// Some ISO 8601 text fits too ("y-MM-dd HH:mm"), so try the plain way first. It takes about a microsecond: to narrow
// the guesses down over many texts, compile those of the first.
std::vector<DateGuess> guessDatePatterns(std::string_view text);

// Every common spelling but the plain one that reads the text as a number, those with fewer marks first: "1,234" gives
// decimal ",", then grouping ",", then decimal "," with each grouping.
std::vector<Spelling> guessNumberSpellings(std::string_view text);

// The marks as a structure's options: `decimal = ",", grouping = "."`.
std::string markOptions(const Spelling& spelling);

}  // namespace graft::core
