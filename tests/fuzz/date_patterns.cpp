// The input is a date pattern, a line end and a text. What a pattern reads must also be a date in ISO 8601.
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "graft/errors.h"
#include "values/calendar.h"
#include "values/compare.h"
#include "values/convert.h"
#include "values/date_pattern.h"

using namespace graft::core;

namespace {

void readAndWrite(std::string_view pattern, std::string_view text) {
  const Spelling spelling{compileDatePattern(pattern)};
  const Value value = parseValue(text, spelling.pattern->type(), spelling);
  if (value.missing()) return;
  const std::optional<Value> again = readIsoMoment(toText(value));
  if (!again || !equalValues(*again, value)) std::abort();
  Buffer out;
  appendValue(out, value, spelling);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const std::size_t lineEnd = input.find('\n');
  try {
    if (lineEnd == std::string_view::npos) {
      toMoment(Value::ofText(input));
    } else {
      readAndWrite(input.substr(0, lineEnd), input.substr(lineEnd + 1));
    }
  } catch (const graft::Error&) {
    return 0;  // a refusal is a right answer
  }
  return 0;
}
