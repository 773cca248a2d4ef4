#include "io/decoding.h"

#include <simdjson.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

#include <algorithm>
#include <array>
#include <format>

#include "diagnostics/fail.h"

namespace graft::core {
namespace {

using namespace std::string_view_literals;
using Converter = icu::LocalUConverterPointer;
using Block = std::array<char, std::size_t{32} << 10>;

Converter openConverter(std::string_view encoding) {
  UErrorCode status = U_ZERO_ERROR;
  // To ICU an empty name means the machine's encoding.
  return Converter(encoding.empty() ? nullptr : ucnv_open(std::string(encoding).c_str(), &status));
}

// One stream's way from an encoding to another.
struct Conversion {
  Conversion(std::string_view fromName, std::string_view toName)
      : from(openConverter(fromName)), to(openConverter(toName)) {
    if (from.isNull() || to.isNull()) {
      failUsage("there is no encoding " + quotedText(from.isNull() ? fromName : toName),
                "usual ones are UTF-8, UTF-16, windows-1252 and ISO-8859-1");
    }
  }

  // Takes from the front of `input`, and moves `output` past what it wrote.
  UErrorCode convert(std::string_view& input, char*& output, const char* limit, bool last) {
    UErrorCode status = U_ZERO_ERROR;
    const char* next = input.empty() ? "" : input.data();
    const char* end = next + input.size();
    ucnv_convertEx(to.getAlias(), from.getAlias(), &output, limit, &next, end, pivot.data(), &pivotRead, &pivotWrite,
                   pivot.data() + pivot.size(), /*reset=*/false, last, &status);
    input = {next, static_cast<std::size_t>(end - next)};
    return status;
  }

  Converter from;
  Converter to;
  std::array<UChar, 4096> pivot;
  UChar* pivotRead = pivot.data();
  UChar* pivotWrite = pivot.data();
};

// A lone surrogate cannot be UTF-8, so the second half of the conversion writes its substitute for it.
void markInvalid(const void* /*context*/, UConverterToUnicodeArgs* arguments, const char* /*bytes*/, int32_t /*length*/,
                 UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  const UChar surrogate = 0xDC00;
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(arguments, &surrogate, 1, 0, status);
}

class DecodingSource : public Source {
 public:
  DecodingSource(std::unique_ptr<Source> source, std::string_view encoding)
      : source_(std::move(source)), conversion_(encoding, "UTF-8") {
    UErrorCode status = U_ZERO_ERROR;
    ucnv_setToUCallBack(conversion_.from.getAlias(), markInvalid, nullptr, nullptr, nullptr, &status);
    ucnv_setSubstChars(conversion_.to.getAlias(), "\xFF", 1, &status);
  }

  std::size_t read(char* into, std::size_t size) override {
    constexpr std::size_t kLargestCall = std::size_t{1} << 30;
    char* next = into;
    while (next == into && size > 0 && !done_) {
      if (pending_.empty() && !ended_) {
        pending_ = {block_.data(), source_->read(block_.data(), block_.size())};
        ended_ = pending_.empty();
      }
      const UErrorCode status = conversion_.convert(pending_, next, into + std::min(size, kLargestCall), ended_);
      if (status == U_BUFFER_OVERFLOW_ERROR) break;
      if (U_FAILURE(status)) failData(std::string("the text cannot be decoded: ") + u_errorName(status));
      done_ = ended_;
    }
    return next - into;
  }

 private:
  std::unique_ptr<Source> source_;
  Conversion conversion_;
  std::string_view pending_;
  bool ended_ = false;
  bool done_ = false;
  Block block_;
};

class EncodingSink : public Sink {
 public:
  EncodingSink(Sink& sink, std::string_view encoding, Unencodable unencodable)
      : sink_(sink), encoding_(encoding), unencodable_(unencodable), conversion_("UTF-8", encoding) {
    UErrorCode status = U_ZERO_ERROR;
    ucnv_setFromUCallBack(conversion_.to.getAlias(), onUnencodable, this, nullptr, nullptr, &status);
  }

  void write(std::string_view bytes) override {
    for (std::size_t done = 0; done < bytes.size(); done += block_.size()) {
      convert(bytes.substr(done, block_.size()), false);
    }
  }
  void finish() override { convert({}, true); }

 private:
  // ICU's own callbacks drop invisible characters, such as a zero-width joiner, without a word.
  static void onUnencodable(const void* context, UConverterFromUnicodeArgs* arguments, const UChar* /*units*/,
                            int32_t /*length*/, UChar32 character, UConverterCallbackReason reason,
                            UErrorCode* status) {
    if (reason > UCNV_IRREGULAR) return;
    const auto& self = *static_cast<const EncodingSink*>(context);
    self.lacking_ = character;
    if (self.unencodable_ == Unencodable::Refuse) return;
    const std::string reference = std::format("&#x{:X};", character);
    const std::u16string units(reference.begin(), reference.end());
    const UChar* begin = units.data();
    *status = U_ZERO_ERROR;
    ucnv_cbFromUWriteUChars(arguments, &begin, begin + units.size(), 0, status);
  }

  void convert(std::string_view bytes, bool last) {
    UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
    while (status == U_BUFFER_OVERFLOW_ERROR) {
      char* next = block_.data();
      status = conversion_.convert(bytes, next, block_.data() + block_.size(), last);
      if (next != block_.data()) sink_.write({block_.data(), static_cast<std::size_t>(next - block_.data())});
    }
    if (U_SUCCESS(status)) return;
    char character[U8_MAX_LENGTH];
    std::size_t size = 0;
    U8_APPEND_UNSAFE(character, size, lacking_);
    failValue(std::format("the encoding {} has no character U+{:04X}", encoding_, lacking_), {character, size},
              "write UTF-8, or take the character out with RemoveAccents or Replace");
  }

  Sink& sink_;
  std::string encoding_;
  Unencodable unencodable_;
  mutable UChar32 lacking_ = 0;
  Conversion conversion_;
  Block block_;
};

class PassingSink : public Sink {
 public:
  explicit PassingSink(Sink& sink) : sink_(sink) {}
  void write(std::string_view bytes) override { sink_.write(bytes); }

 private:
  Sink& sink_;
};

}  // namespace

bool isKnownEncoding(std::string_view encoding) { return openConverter(encoding).isValid(); }

bool isUtf8(std::string_view encoding) {
  return encoding.empty() || ucnv_compareNames(std::string(encoding).c_str(), "UTF-8") == 0;
}

std::unique_ptr<Source> decodeText(std::unique_ptr<Source> source, std::string_view encoding) {
  return decodeWithOffset(std::move(source), encoding).source;
}

DecodedText decodeWithOffset(std::unique_ptr<Source> source, std::string_view encoding) {
  static constexpr std::pair<std::string_view, std::string_view> kMarks[] = {{"\xEF\xBB\xBF", "UTF-8"},
                                                                             {"\xFF\xFE\0\0"sv, "UTF-32LE"},
                                                                             {"\0\0\xFE\xFF"sv, "UTF-32BE"},
                                                                             {"\xFF\xFE", "UTF-16LE"},
                                                                             {"\xFE\xFF", "UTF-16BE"}};
  std::string start(4, '\0');
  start.resize(readFully(*source, start.data(), start.size()));
  std::size_t markSize = 0;
  for (const auto& [mark, marked] : kMarks) {
    if (!start.starts_with(mark)) continue;
    markSize = mark.size();
    encoding = marked;
    break;
  }
  source = prefixedSource(start.substr(markSize), std::move(source));
  if (isUtf8(encoding)) return {std::move(source), markSize};
  return {std::make_unique<DecodingSource>(std::move(source), encoding), std::nullopt};
}

std::size_t findInvalidUtf8(std::string_view text) {
  if (text.empty() || simdjson::validate_utf8(text.data(), text.size())) return std::string_view::npos;
  for (std::size_t next = 0; next < text.size();) {
    const std::size_t begin = next;
    UChar32 character = 0;
    U8_NEXT(text.data(), next, text.size(), character);
    if (character < 0) return begin;
  }
  return std::string_view::npos;
}

std::unique_ptr<Sink> encodeText(Sink& sink, std::string_view encoding, Unencodable unencodable) {
  if (isUtf8(encoding)) return std::make_unique<PassingSink>(sink);
  return std::make_unique<EncodingSink>(sink, encoding, unencodable);
}

}  // namespace graft::core
