// The CSV reader must not crash, and must give the same nodes and errors for any size of batch.
#include <cstdint>
#include <cstdlib>

#include "table_reading.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using graft::core::fuzz::TableReader;
  static const TableReader readers[] = {
      {"csv", "root any"},
      {"csv(header = false, trim = false)", "root any"},
      {"csv", "r { h 0..1 string; row 0..* { a string; b 0..* string { @c 0..1 string }; * 0..* string } }"},
  };
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  for (const TableReader& reader : readers) {
    if (reader.read(bytes, 1 + size % 13) != reader.read(bytes, size + 1)) std::abort();
  }
  readers[0].checkOutline(bytes);
  return 0;
}
