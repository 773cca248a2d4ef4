#include "formats/encoding_option.h"

#include "diagnostics/fail.h"
#include "io/decoding.h"

namespace graft::core {

std::string readEncoding(OptionReader& options) {
  std::string encoding = options.text("encoding").value_or("");
  if (!isUtf8(encoding) && !isKnownEncoding(encoding)) {
    options.refuse("encoding", "there is no encoding " + quotedText(encoding),
                   R"(common ones are "UTF-8", "UTF-16", "windows-1252" and "ISO-8859-1")");
  }
  return encoding;
}

}  // namespace graft::core
