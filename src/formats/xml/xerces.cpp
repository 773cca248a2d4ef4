#include "formats/xml/xerces.h"

#include <unicode/unistr.h>

#include <mutex>
#include <xercesc/util/BinMemInputStream.hpp>
#include <xercesc/util/PlatformUtils.hpp>

namespace graft::core::xml {
namespace {

class OwnedSource : public xercesc::InputSource {
 public:
  OwnedSource(std::string_view bytes, std::string_view name) : InputSource(toXerces(name).c_str()), bytes_(bytes) {}

  // The stream takes a copy, since the parser deletes a resolved source before it has read the stream.
  xercesc::BinInputStream* makeStream() const override {
    return new xercesc::BinMemInputStream(reinterpret_cast<const XMLByte*>(bytes_.data()), bytes_.size());
  }

 private:
  std::string bytes_;
};

}  // namespace

void startXerces() {
  static std::once_flag started;
  std::call_once(started, [] { xercesc::XMLPlatformUtils::Initialize(); });
}

std::string fromXerces(const XMLCh* text) {
  std::string result;
  if (text != nullptr) icu::UnicodeString(text).toUTF8String(result);
  return result;
}

std::u16string toXerces(std::string_view text) {
  const auto wide = icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
  return {wide.getBuffer(), static_cast<std::size_t>(wide.length())};
}

xercesc::InputSource* xercesSource(std::string_view bytes, std::string_view name) {
  return new OwnedSource(bytes, name);
}

xercesc::InputSource* ClosedResolver::resolveEntity(xercesc::XMLResourceIdentifier* resource) {
  xercesc::InputSource* found = find(*resource);
  return found != nullptr ? found : xercesSource("", fromXerces(resource->getSystemId()));
}

}  // namespace graft::core::xml
