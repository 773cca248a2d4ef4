#include "formats/xml/dtd.h"

#include <unordered_map>
#include <xercesc/framework/MemoryManager.hpp>
#include <xercesc/parsers/SAX2XMLReaderImpl.hpp>
#include <xercesc/sax/SAXParseException.hpp>
#include <xercesc/sax2/DefaultHandler.hpp>

#include "diagnostics/fail.h"
#include "formats/xml/xerces.h"
#include "io/streams.h"

namespace graft::core::xml {
namespace {

constexpr std::string_view kDocumentId = "document";

// Xerces limits the expansion of entities in content, but not inside a DTD. Each expansion takes a large buffer for a
// while, so a budget for its memory stops both very many expansions and very long ones. Owning that memory also frees
// what Xerces leaks when a DTD is malformed.
class Budget : public xercesc::MemoryManager {
 public:
  explicit Budget(const Place& place) : place_(place) {}
  ~Budget() override {
    for (const auto& block : blocks_) ::operator delete(block.first);
  }

  MemoryManager* getExceptionMemoryManager() override { return xercesc::XMLPlatformUtils::fgMemoryManager; }
  void* allocate(XMLSize_t size) override {
    if (!stopped_ && (spent_ + size > kInAll || held_ + size > kAtOnce)) {
      stopped_ = true;
      failDataAt(place_, "this DTD is too large, or the entities inside it expand too far");
    }
    spent_ += size;
    held_ += size;
    return blocks_.emplace(::operator new(size), size).first->first;
  }
  void deallocate(void* memory) override {
    if (const auto block = blocks_.extract(memory)) held_ -= block.mapped();
    ::operator delete(memory);
  }

 private:
  static constexpr std::size_t kAtOnce = std::size_t{256} << 20;
  static constexpr std::size_t kInAll = std::size_t{4} << 30;

  const Place& place_;
  std::unordered_map<void*, std::size_t> blocks_;
  std::size_t held_ = 0;
  std::size_t spent_ = 0;
  bool stopped_ = false;  // Xerces must be able to allocate while it unwinds
};

class DtdHandler : public xercesc::DefaultHandler, public ClosedResolver {
 public:
  DtdHandler(const Place& place, const std::string& file) : place_(place), file_(file) {}

  Dtd dtd;

  void startDTD(const XMLCh* /*name*/, const XMLCh* /*publicId*/, const XMLCh* systemId) override {
    externalId_ = fromXerces(systemId);
  }
  void internalEntityDecl(const XMLCh* name, const XMLCh* value) override { addEntity(name, {fromXerces(value)}); }
  void externalEntityDecl(const XMLCh* name, const XMLCh* /*publicId*/, const XMLCh* /*systemId*/) override {
    addEntity(name, {.external = true});
  }
  void attributeDecl(const XMLCh* element, const XMLCh* name, const XMLCh* type, const XMLCh* mode,
                     const XMLCh* value) override {
    Dtd::AttributeRule rule{.name = fromXerces(name), .tokens = fromXerces(type) != "CDATA"};
    if (fromXerces(mode) != "#IMPLIED" && fromXerces(mode) != "#REQUIRED") rule.fallback = fromXerces(value);
    if (rule.tokens || rule.fallback) dtd.attributes[fromXerces(element)].push_back(std::move(rule));
  }

  void fatalError(const xercesc::SAXParseException& error) override {
    Place place = place_;
    const auto line = static_cast<std::uint32_t>(error.getLineNumber());
    const auto column = static_cast<std::uint32_t>(error.getColumnNumber());
    if (fromXerces(error.getSystemId()) == kDocumentId) {
      place.line += line - 1;
      place.column = line == 1 ? place.column + column - 1 : column;
    } else if (!file_.empty()) {
      place = {file_, line, column};
    }
    failDataAt(place, "the DTD is malformed: " + fromXerces(error.getMessage()));
  }

  using ClosedResolver::resolveEntity;
  using DefaultHandler::resolveEntity;

 private:
  xercesc::InputSource* find(const xercesc::XMLResourceIdentifier& resource) override {
    if (file_.empty() || fromXerces(resource.getSystemId()) != externalId_) return nullptr;
    return xercesSource(readAll(*fileInput(file_)->open()), "dtd");
  }

  void addEntity(const XMLCh* name, Dtd::Entity entity) {
    if (name[0] != u'%') dtd.entities.emplace(fromXerces(name), std::move(entity));
  }

  const Place& place_;
  const std::string& file_;
  std::string externalId_;
};

Dtd parseDtd(std::string_view declaration, const Place& place, const std::string& file) {
  DtdHandler handler(place, file);
  Budget budget(place);
  xercesc::SAX2XMLReaderImpl parser(&budget);
  parser.setFeature(xercesc::XMLUni::fgSAX2CoreNameSpaces, false);
  parser.setFeature(xercesc::XMLUni::fgSAX2CoreValidation, false);
  parser.setFeature(xercesc::XMLUni::fgXercesSchema, false);
  parser.setFeature(xercesc::XMLUni::fgXercesLoadExternalDTD, !file.empty());
  parser.setFeature(xercesc::XMLUni::fgXercesDisableDefaultEntityResolution, true);
  parser.setXMLEntityResolver(&handler);
  parser.setDeclarationHandler(&handler);
  parser.setLexicalHandler(&handler);
  parser.setErrorHandler(&handler);
  const std::unique_ptr<xercesc::InputSource> source(xercesSource(std::string(declaration) + "<_/>", kDocumentId));
  parser.parse(*source);
  return std::move(handler.dtd);
}

}  // namespace

Dtd readDtd(std::string_view declaration, const Place& place, const std::string& file) {
  Dtd dtd;
  withXerces([&] { dtd = parseDtd(declaration, place, file); });
  return dtd;
}

}  // namespace graft::core::xml
