// What the users of Xerces share. Include it only from files that need Xerces: its headers are heavy.
#pragma once

#include <string>
#include <string_view>
#include <xercesc/sax/InputSource.hpp>
#include <xercesc/util/XMLEntityResolver.hpp>

#include "values/callback.h"

namespace graft::core::xml {

// Does `work` with Xerces started, on any thread. If Xerces runs out of memory, it throws std::bad_alloc.
void withXerces(Callback<void()> work);

// Null gives "".
std::string fromXerces(const XMLCh* text);
std::u16string toXerces(std::string_view text);

// A copy of `bytes` under the system id `name`. The caller, or the parser that it is handed to, owns it.
xercesc::InputSource* xercesSource(std::string_view bytes, std::string_view name);

// Xerces opens files and addresses itself unless a resolver answers. This one always answers: with what `find` gives,
// or else with an empty text.
class ClosedResolver : public xercesc::XMLEntityResolver {
 public:
  xercesc::InputSource* resolveEntity(xercesc::XMLResourceIdentifier* resource) final;

 protected:
  virtual xercesc::InputSource* find(const xercesc::XMLResourceIdentifier& /*resource*/) { return nullptr; }
};

}  // namespace graft::core::xml
