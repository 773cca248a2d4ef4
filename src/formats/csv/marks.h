// Picks the bytes that give CSV its structure, sixteen at a time.
#pragma once

#include "values/lanes.h"

namespace graft::core {

struct CsvMarks {
  CsvMarks(char delimiterByte, char quoteByte) : delimiter(repeatLanes(delimiterByte)), quote(repeatLanes(quoteByte)) {}
  Lanes operator()(Lanes bytes) const {
    return (bytes == delimiter) | (bytes == quote) | (bytes == '\n') | (bytes == '\r');
  }

  Lanes delimiter;
  Lanes quote;
};

}  // namespace graft::core
