// A cell holds a date as a count of days, and only its number format says that it is one.
#pragma once

#include <cstdint>
#include <string_view>

#include "formats/table/cell.h"
#include "values/arena.h"
#include "values/buffer.h"

namespace graft::core {

struct NumberFormat {
  bool date = false;
  bool time = false;
  bool elapsed = false;   // hours that run past 24
  bool fraction = false;  // of a second
};

// 1970-01-01 as a day of the usual epoch.
constexpr std::int64_t kUnixEpochSerial = 25'569;
constexpr std::int64_t kSecondsPerDay = 86'400;

NumberFormat builtInFormat(std::uint32_t id);
NumberFormat parseNumberFormat(std::string_view code);

// Gives `cell` the stored number, date or time in its plain spelling. False if the text is no number.
bool setNumber(Cell& cell, std::string_view stored, NumberFormat format, bool epoch1904, Arena& arena, Buffer& scratch);
// The same for a date that is stored as ISO 8601.
bool setIsoMoment(Cell& cell, std::string_view stored, NumberFormat format, Arena& arena, Buffer& scratch);

}  // namespace graft::core
