// An XSD with the files that it includes and imports, as Xerces's components.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>
#include <xercesc/framework/XMLGrammarPool.hpp>
#include <xercesc/framework/psvi/XSAnnotation.hpp>
#include <xercesc/framework/psvi/XSModel.hpp>

#include "structures/library.h"

namespace graft::core::xsd {

struct SchemaSet {
  std::unique_ptr<xercesc::XMLGrammarPool> pool;
  xercesc::XSModel* model = nullptr;            // the pool's
  std::string targetNamespace;                  // of the first file
  std::map<std::string, std::string> prefixes;  // by URI
  // By "type/element": the documentation at an `<element ref>`, which Xerces drops.
  std::map<std::string, std::vector<std::string>> referenceDocumentation;
  std::vector<Diagnostic> warnings;
};

// Call it, and use its result, inside withXerces. Throws a data Error with the schema's faults.
SchemaSet loadSchemaSet(const SourceText& schema, const DefinitionReader& reader);

// The paragraphs of documentation in an annotation, which may be null.
std::vector<std::string> documentationOf(xercesc::XSAnnotation* annotation);

// Xerces's lists may be null, and have no iterators.
template <class List>
auto itemsOf(List* list) {
  std::vector<decltype(list->elementAt(0))> items;
  for (XMLSize_t i = 0; list != nullptr && i < list->size(); ++i) items.push_back(list->elementAt(i));
  return items;
}

// In the order of their names.
template <class Component>
std::vector<Component*> globalsOf(const SchemaSet& schemas, xercesc::XSConstants::COMPONENT_TYPE kind) {
  std::vector<Component*> components;
  auto* map = schemas.model->getComponents(kind);
  for (XMLSize_t i = 0; map != nullptr && i < map->getLength(); ++i) {
    components.push_back(static_cast<Component*>(map->item(i)));
  }
  std::stable_sort(components.begin(), components.end(), [](Component* left, Component* right) {
    return xercesc::XMLString::compareString(left->getName(), right->getName()) < 0;
  });
  return components;
}

}  // namespace graft::core::xsd
