// The sizes past which Graft refuses. Each is stated in docs/limits.md.
#pragma once

#include <cstddef>

namespace graft::core::limits {

constexpr std::size_t kNesting = 1000;                     // elements in elements, in data and in definitions
constexpr std::size_t kValueBytes = std::size_t{1} << 30;  // one value, and one record's source text
constexpr std::size_t kDefinitionBytes = 64 << 20;         // one structure, map or job file
constexpr std::size_t kMistakes = 100;                     // reported at once from definitions
constexpr std::size_t kRecursion = 1000;                   // calls of a map's functions and blocks inside each other
constexpr std::size_t kRangeItems = 100'000'000;           // what Range may make
constexpr std::size_t kPadWidth = 1'000'000;               // what PadLeft and PadRight may make, in characters
constexpr std::size_t kColumns = 100'000;                  // of a table
constexpr std::size_t kColumnNameBytes = 2000;             // a longer header cell matches no element
constexpr std::size_t kInflation = 200;  // what a workbook's part may unpack to, as a multiple of its stored size,
constexpr std::size_t kInflationFloor = 64 << 20;  // once it is larger than this
constexpr std::size_t kNamespaces = 1000;          // XML namespace declarations in force at once
constexpr std::size_t kExpansionBytes = 8 << 20;   // what a DTD may add to any document, and one entity hold
constexpr std::size_t kExpansionFactor = 100;      // what it may add beyond that, for each byte read

}  // namespace graft::core::limits
