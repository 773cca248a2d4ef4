#include "importers/xsd/schema_set.h"

#include <exception>
#include <pugixml.hpp>
#include <sstream>
#include <xercesc/framework/XMLGrammarPoolImpl.hpp>
#include <xercesc/parsers/SAXParser.hpp>
#include <xercesc/sax/ErrorHandler.hpp>
#include <xercesc/sax/SAXParseException.hpp>
#include <xercesc/util/XMLResourceIdentifier.hpp>

#include "diagnostics/fail.h"
#include "formats/xml/xerces.h"
#include "importers/loading.h"
#include "importers/sketch.h"

namespace graft::core::xsd {
namespace {

using xml::fromXerces;

constexpr std::size_t kMostFaults = 20;

// Schemas import the attributes of the `xml` prefix from an address that is never opened.
constexpr std::string_view kXmlAttributes = R"(
<s:schema xmlns:s="http://www.w3.org/2001/XMLSchema" targetNamespace="http://www.w3.org/XML/1998/namespace">
  <s:attribute name="base" type="s:anyURI"/> <s:attribute name="id" type="s:ID"/>
  <s:attribute name="lang" type="s:string"/> <s:attribute name="space" type="s:string"/>
  <s:attributeGroup name="specialAttrs">
    <s:attribute ref="xml:base"/> <s:attribute ref="xml:id"/> <s:attribute ref="xml:lang"/> <s:attribute ref="xml:space"/>
  </s:attributeGroup>
</s:schema>)";

std::string localPart(std::string_view name) { return std::string(name.substr(name.find(':') + 1)); }

bool isNamed(pugi::xml_node node, std::string_view local) { return localPart(node.name()) == local; }

void appendText(pugi::xml_node node, std::string& text) {
  text.append(node.value()).append(" ");
  for (const pugi::xml_node child : node.children()) appendText(child, text);
}

void addDocumentation(pugi::xml_node annotation, std::vector<std::string>& paragraphs) {
  for (const pugi::xml_node documentation : annotation.children()) {
    if (!isNamed(documentation, "documentation")) continue;
    // Business vocabularies such as UBL have a record of a dozen fields here, of which one is prose.
    const auto definition = documentation.find_node([](pugi::xml_node node) { return isNamed(node, "Definition"); });
    appendText(definition ? definition : documentation, paragraphs.emplace_back());
  }
}

void addReferenceDocumentation(pugi::xml_node node, const std::string& type, SchemaSet& schemas) {
  for (const pugi::xml_node child : node.children()) {
    if (!isNamed(child, "element")) {
      addReferenceDocumentation(child, type, schemas);
    } else if (const pugi::xml_attribute reference = child.attribute("ref"); reference && child.first_child()) {
      addDocumentation(child.first_child(), schemas.referenceDocumentation[type + "/" + localPart(reference.value())]);
    }
  }
}

xercesc::InputSource* emptySchema(const std::string& uri, const std::string& name) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("schema");
  root.append_attribute("xmlns") = "http://www.w3.org/2001/XMLSchema";
  if (!uri.empty()) root.append_attribute("targetNamespace") = uri.c_str();
  std::ostringstream text;
  document.save(text);
  return xml::xercesSource(text.str(), name);
}

// Gives Xerces the local files that it asks for, and keeps what it finds wrong with them.
class Loader : public xml::ClosedResolver, public xercesc::ErrorHandler {
 public:
  Loader(const DefinitionReader& reader, SchemaSet& schemas) : reader_(reader), schemas_(schemas) {}

  xercesc::InputSource* open(const std::string& path, const std::string& text) {
    pugi::xml_document document;
    document.load_buffer(text.data(), text.size());
    const pugi::xml_node root = document.document_element();
    if (texts_.empty()) schemas_.targetNamespace = root.attribute("targetNamespace").value();
    if (!isNamed(root, "schema")) failDataAt({path}, "this is no XML Schema: its root is not `schema`");
    for (const pugi::xml_attribute attribute : root.attributes()) {
      const std::string_view name = attribute.name();
      if (name.starts_with("xmlns:")) schemas_.prefixes.emplace(attribute.value(), localPart(name));
    }
    for (const pugi::xml_node type : root.children()) {
      if (isNamed(type, "complexType")) addReferenceDocumentation(type, type.attribute("name").value(), schemas_);
    }
    texts_[path] = text;
    return xml::xercesSource(text, path);
  }

  void warning(const xercesc::SAXParseException& /*problem*/) override {}
  void error(const xercesc::SAXParseException& problem) override {
    const Place place{fromXerces(problem.getSystemId()), static_cast<std::uint32_t>(problem.getLineNumber()),
                      static_cast<std::uint32_t>(problem.getColumnNumber())};
    if (faults_.size() < kMostFaults) faults_.push_back({place, fromXerces(problem.getMessage())});
  }
  void fatalError(const xercesc::SAXParseException& problem) override { error(problem); }
  void resetErrors() override {}

  // A file that is missing explains the faults, and is only worth a warning if there are none.
  void finish() {
    if (failure_) std::rethrow_exception(failure_);
    if (faults_.empty()) return;
    if (schemas_.warnings.empty()) throw Error(Fault::Data, faults_);
    for (Diagnostic& missing : schemas_.warnings) missing.warning = false;
    throw Error(Fault::File, schemas_.warnings);
  }

 protected:
  xercesc::InputSource* find(const xercesc::XMLResourceIdentifier& resource) override {
    if (resource.getResourceIdentifierType() == xercesc::XMLResourceIdentifier::ExternalEntity) return nullptr;
    try {
      return findSchema(resource);
    } catch (...) {
      if (!failure_) failure_ = std::current_exception();  // Xerces would swallow it
      return nullptr;
    }
  }

 private:
  xercesc::InputSource* findSchema(const xercesc::XMLResourceIdentifier& resource) {
    const std::string location = fromXerces(resource.getSystemId());
    const std::string uri = fromXerces(resource.getNameSpace());
    const std::string from = fromXerces(resource.getBaseURI());
    const bool remote = location.contains("://");
    const std::string path = pathFrom(from, remote ? location.substr(location.rfind('/') + 1) : location);
    if (const auto known = texts_.find(path); known != texts_.end()) return xml::xercesSource(known->second, path);
    if (uri == kXmlPrefixUri) return xml::xercesSource(kXmlAttributes, "xml.xsd");
    if (location.empty()) return emptySchema(uri, uri);
    if (const std::optional<std::string> text = readSchemaText(path, "xml", reader_)) return open(path, *text);
    schemas_.warnings.push_back({.place = {from},
                                 .message = "cannot read the schema " + quotedText(location),
                                 .hint = remote ? "only local files are opened: save a copy as " + path : "",
                                 .warning = true});
    return emptySchema(uri, path);
  }

  const DefinitionReader& reader_;
  SchemaSet& schemas_;
  std::map<std::string, std::string> texts_;
  std::vector<Diagnostic> faults_;
  std::exception_ptr failure_;
};

}  // namespace

SchemaSet loadSchemaSet(const SourceText& schema, const DefinitionReader& reader) {
  SchemaSet schemas;
  schemas.pool = std::make_unique<xercesc::XMLGrammarPoolImpl>();
  Loader loader(reader, schemas);
  xercesc::SAXParser parser(nullptr, xercesc::XMLPlatformUtils::fgMemoryManager, schemas.pool.get());
  parser.setDoNamespaces(true);
  parser.setDoSchema(true);
  parser.setHandleMultipleImports(true);
  parser.setDisableDefaultEntityResolution(true);
  parser.setXMLEntityResolver(&loader);
  parser.setErrorHandler(&loader);
  const std::unique_ptr<xercesc::InputSource> source(loader.open(pathFrom({}, schema.name), schema.text));
  const xercesc::Grammar* grammar = parser.loadGrammar(*source, xercesc::Grammar::SchemaGrammarType, true);
  loader.finish();
  if (grammar == nullptr) failDataAt({schema.name}, "this is no XML Schema");
  bool changed = false;
  schemas.model = schemas.pool->getXSModel(changed);
  return schemas;
}

std::vector<std::string> documentationOf(xercesc::XSAnnotation* annotation) {
  std::vector<std::string> paragraphs;
  for (; annotation != nullptr; annotation = annotation->getNext()) {
    pugi::xml_document document;
    document.load_string(fromXerces(annotation->getAnnotationString()).c_str());
    addDocumentation(document.document_element(), paragraphs);
  }
  return paragraphs;
}

}  // namespace graft::core::xsd
