// The JSON readers must give the same nodes, copies and errors for any size of batch, and accept only what is JSON.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "json_reading.h"

namespace {

using graft::core::fuzz::JsonReader;

bool isError(const std::string& result) { return result.starts_with("in:"); }

void checkSame(const std::string& cut, const std::string& whole) {
  if (cut == whole) return;
  std::fprintf(stderr, "in small batches:\n%s\nwhole:\n%s\n", cut.c_str(), whole.c_str());
  std::abort();
}

// Where the other parser accepts a text, the copy must have the same data. It refuses numbers past a double's range.
void compareWithOtherParser(const JsonReader& any, std::string_view bytes) {
  const std::string copy = any.copy(bytes, bytes.size() + 1, "json");
  const bool utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  if (utf16 || bytes.contains('\0') || copy.contains("nested more")) return;
  try {
    const nlohmann::json other = nlohmann::json::parse(bytes);
    if (isError(copy) || nlohmann::json::parse(copy) != other) std::abort();
  } catch (const nlohmann::json::parse_error&) {
    if (!isError(copy)) std::abort();
  } catch (const nlohmann::json::out_of_range&) {
    return;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::string typed =
      "type T { a 0..* inherits T; b 0..1 string { @c 0..1 string }; d 0..1 list { i 0..* any }; * 0..* any }\n"
      "r inherits T";
  static const JsonReader readers[] = {
      {"json", "root any"},
      {"jsonl", "root any"},
      {"json", typed},
      {"jsonl", typed},
      {"json", "rows list { row 0..* { a 0..1 decimal; b 0..* list { i 0..* string } } }"},
  };
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const std::size_t small = 1 + size % 13;
  for (const JsonReader& reader : readers) {
    const std::string whole = reader.read(bytes, size + 1);
    checkSame(reader.read(bytes, small), whole);
    if (!isError(whole)) checkSame(reader.copy(bytes, small, "json"), reader.copy(bytes, size + 1, "json"));
  }
  compareWithOtherParser(readers[0], bytes);
  return 0;
}
