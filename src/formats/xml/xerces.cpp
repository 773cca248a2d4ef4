#include "formats/xml/xerces.h"

#include <unicode/unistr.h>

#include <new>
#include <xercesc/util/BinMemInputStream.hpp>
#include <xercesc/util/OutOfMemoryException.hpp>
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

// Xerces panics if it has no memory to start with, and its own handler would end the process.
class Panic : public xercesc::PanicHandler {
 public:
  void panic(const PanicReasons /*reason*/) override { throw xercesc::OutOfMemoryException(); }
};

// A start that has failed cannot be tried again.
bool start() {
  static Panic panic;
  try {
    xercesc::XMLPlatformUtils::Initialize(xercesc::XMLUni::fgXercescDefaultLocale, nullptr, &panic);
    return true;
  } catch (const xercesc::OutOfMemoryException&) {
    return false;
  }
}

}  // namespace

void withXerces(Callback<void()> work) {
  static const bool started = start();
  if (!started) throw std::bad_alloc();
  try {
    work();
  } catch (const xercesc::OutOfMemoryException&) {
    throw std::bad_alloc();
  }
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
