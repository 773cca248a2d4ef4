#include "importers/xsd/roots.h"

#include <algorithm>
#include <set>
#include <xercesc/framework/psvi/XSComplexTypeDefinition.hpp>
#include <xercesc/framework/psvi/XSModelGroup.hpp>
#include <xercesc/framework/psvi/XSParticle.hpp>

#include "diagnostics/fail.h"
#include "formats/xml/xerces.h"

namespace graft::core::xsd {
namespace {

using xercesc::XSElementDeclaration;
using xercesc::XSParticle;
using xml::fromXerces;

constexpr std::size_t kNamesShown = 30;

XSParticle* particleOf(const XSElementDeclaration& element) {
  xercesc::XSTypeDefinition* type = element.getTypeDefinition();
  if (type == nullptr || type->getTypeCategory() != xercesc::XSTypeDefinition::COMPLEX_TYPE) return nullptr;
  return static_cast<xercesc::XSComplexTypeDefinition*>(type)->getParticle();
}

// Adds the elements that `outer` can hold at any depth, other than itself.
void addContained(XSElementDeclaration& outer, std::set<const XSElementDeclaration*>& contained) {
  std::vector<XSParticle*> pending = {particleOf(outer)};
  while (!pending.empty()) {
    XSParticle* particle = pending.back();
    pending.pop_back();
    if (particle == nullptr) continue;
    if (particle->getTermType() == XSParticle::TERM_MODELGROUP) {
      for (XSParticle* inner : itemsOf(particle->getModelGroupTerm()->getParticles())) pending.push_back(inner);
    } else if (XSElementDeclaration* element = particle->getElementTerm();
               element != nullptr && element != &outer && contained.insert(element).second) {
      pending.push_back(particleOf(*element));
    }
  }
}

std::vector<std::string> namesOf(const std::vector<XSElementDeclaration*>& elements) {
  std::vector<std::string> names;
  names.reserve(elements.size());
  for (XSElementDeclaration* element : elements) names.push_back(fromXerces(element->getName()));
  std::ranges::sort(names);
  return names;
}

std::string offer(const std::vector<XSElementDeclaration*>& elements) {
  const std::vector<std::string> names = namesOf(elements);
  std::string text = "give --root with one of ";
  for (std::size_t i = 0; i < std::min(names.size(), kNamesShown); ++i) text += (i == 0 ? "" : ", ") + names[i];
  return text + (names.size() > kNamesShown ? " and others" : "");
}

}  // namespace

XSElementDeclaration& findRoot(const SchemaSet& schemas, const std::string& name) {
  const auto all = globalsOf<XSElementDeclaration>(schemas, xercesc::XSConstants::ELEMENT_DECLARATION);
  if (all.empty()) failUsage("the schema declares no element, only types", "import the schema that includes it");
  std::vector<XSElementDeclaration*> own;
  for (XSElementDeclaration* element : all) {
    if (fromXerces(element->getNamespace()) == schemas.targetNamespace) own.push_back(element);
  }
  if (own.empty()) own = all;

  if (!name.empty()) {
    for (const auto& elements : {own, all}) {
      for (XSElementDeclaration* element : elements) {
        if (fromXerces(element->getName()) == name.substr(name.find(':') + 1)) return *element;
      }
    }
    const std::string near = suggestName(name, namesOf(all));
    failUsage("the schema has no global element `" + name + "`", near.empty() ? offer(own) : near);
  }
  std::set<const XSElementDeclaration*> contained;
  for (XSElementDeclaration* element : own) addContained(*element, contained);
  std::vector<XSElementDeclaration*> outermost = own;
  std::erase_if(outermost, [&contained](const XSElementDeclaration* element) {
    return contained.contains(element) || element->getAbstract() ||
           element->getSubstitutionGroupAffiliation() != nullptr;
  });
  if (outermost.empty()) outermost = own;
  if (outermost.size() > 1) failUsage("the schema has several elements that could be the root", offer(outermost));
  return *outermost.front();
}

}  // namespace graft::core::xsd
