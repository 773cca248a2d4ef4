// Text in other encodings, through ICU.
#pragma once

#include <memory>
#include <string_view>

#include "io/streams.h"

namespace graft::core {

bool isKnownEncoding(std::string_view encoding);
// By any of its names, or by none.
bool isUtf8(std::string_view encoding);

// UTF-8 from `source`, without a byte order mark. The encoding is that of the mark, else `encoding`, else UTF-8.
// Nothing is checked here: UTF-8 passes as it is, and a byte sequence that is invalid in another encoding becomes the
// byte 0xFF. So readers find both by one check on each batch, and can say where.
std::unique_ptr<Source> decodeText(std::unique_ptr<Source> source, std::string_view encoding);

struct DecodedText {
  std::unique_ptr<Source> source;
  std::optional<std::uint64_t> offset;  // of its first byte in the input; nothing unless that is UTF-8 already
};
// decodeText, for readers that say where their batches stand.
DecodedText decodeWithOffset(std::unique_ptr<Source> source, std::string_view encoding);

// The offset of the first byte that is not valid UTF-8, or npos.
std::size_t findInvalidUtf8(std::string_view text);

// What to do about a character that the encoding lacks: throw a data Error, or write `&#x...;`.
enum class Unencodable { Refuse, CharacterReference };

// Turns the UTF-8 written to it, in pieces that may end inside a character, into `encoding`.
std::unique_ptr<Sink> encodeText(Sink& sink, std::string_view encoding, Unencodable unencodable);

}  // namespace graft::core
