#include "importers/xsd/import.h"

#include <algorithm>
#include <deque>
#include <xercesc/framework/psvi/XSAttributeDeclaration.hpp>
#include <xercesc/framework/psvi/XSAttributeUse.hpp>
#include <xercesc/framework/psvi/XSComplexTypeDefinition.hpp>
#include <xercesc/framework/psvi/XSIDCDefinition.hpp>
#include <xercesc/framework/psvi/XSModelGroup.hpp>
#include <xercesc/framework/psvi/XSParticle.hpp>
#include <xercesc/framework/psvi/XSWildcard.hpp>

#include "diagnostics/fail.h"
#include "formats/xml/xerces.h"
#include "importers/xsd/groups.h"
#include "importers/xsd/roots.h"
#include "importers/xsd/simple_types.h"

namespace graft::core {
namespace xsd {
namespace {

using xercesc::XSConstants;
using xercesc::XSElementDeclaration;
using xercesc::XSParticle;
using xercesc::XSTypeDefinition;
using xml::fromXerces;
using Complex = xercesc::XSComplexTypeDefinition;
using Simple = xercesc::XSSimpleTypeDefinition;

Complex* asComplex(XSTypeDefinition& type) {
  return type.getTypeCategory() == XSTypeDefinition::COMPLEX_TYPE ? static_cast<Complex*>(&type) : nullptr;
}

std::vector<std::string> documentationOfType(XSTypeDefinition& type) {
  Complex* complex = asComplex(type);
  const auto annotations = itemsOf(complex ? complex->getAnnotations() : static_cast<Simple&>(type).getAnnotations());
  return documentationOf(annotations.empty() ? nullptr : annotations.front());
}

void addComments(Sketch& sketch, const std::vector<std::string>& comments) {
  for (const std::string& comment : comments) addComment(sketch, comment);
}

Sketch instanceAttribute(const std::string& local) {
  return {.kind = Sketch::Kind::Attribute,
          .local = local,
          .uri = std::string(kSchemaInstanceUri),
          .min = 0,
          .type = "string"};
}

class Importer {
 public:
  explicit Importer(const SchemaSet& schemas) : schemas_(schemas) {
    for (auto* element : globalsOf<XSElementDeclaration>(schemas, XSConstants::ELEMENT_DECLARATION)) {
      if (auto* head = element->getSubstitutionGroupAffiliation()) substitutes_[head].push_back(element);
    }
    for (auto* type : globalsOf<XSTypeDefinition>(schemas, XSConstants::TYPE_DEFINITION)) {
      if (type->getAnonymous() || isBuiltIn(*type) || asComplex(*type) == nullptr) continue;
      for (auto* base = type->getBaseType(); base != nullptr && !isBuiltIn(*base); base = base->getBaseType()) {
        if (asComplex(*base) != nullptr) heirs_[canonical(base)].push_back(type);
      }
    }
  }

  StructureSketch import(XSElementDeclaration& root) {
    StructureSketch structure{
        .format = "xml", .prefixes = schemas_.prefixes, .rootUnprefixed = true, .root = describeElement(root, true)};

    if (structure.root.type != "any") {
      structure.root.children.push_back(instanceAttribute("schemaLocation"));
      if (structure.root.uri.empty()) structure.root.children.push_back(instanceAttribute("noNamespaceSchemaLocation"));
    }
    for (; !pending_.empty(); pending_.pop_front()) {
      const Use use = pending_.front();
      Sketch& type = structure.types.emplace_back(use.second ? withHeirs(*use.first) : define(*use.first));
      type.local = names_[use];
    }
    return structure;
  }

  const Omissions& omissions() const { return omissions_; }

 private:
  // A type, and whether its heirs may stand for it by xsi:type.
  using Use = std::pair<XSTypeDefinition*, bool>;

  // Xerces makes a second object for a type that contains itself.
  XSTypeDefinition* canonical(XSTypeDefinition* type) const {
    XSTypeDefinition* global =
        type->getAnonymous() ? nullptr : schemas_.model->getTypeDefinition(type->getName(), type->getNamespace());
    return global != nullptr ? global : type;
  }

  // The name of the `type` for this use, which is defined later. An anonymous type takes its element's name.
  std::string nameFor(const Use& use, const std::string& elementName = {}) {
    const auto [entry, isNew] = names_.try_emplace(use);
    if (!isNew) return entry->second;
    std::string name = use.first->getAnonymous() ? elementName + "Type" : fromXerces(use.first->getName());
    if (use.second) name = "Any_" + name;
    const auto prefix = schemas_.prefixes.find(fromXerces(use.first->getNamespace()));
    if (taken_.contains(name) && prefix != schemas_.prefixes.end()) name += "_" + prefix->second;
    pending_.push_back(use);
    return entry->second = claimTypeName(name, taken_);
  }

  // An anonymous type is spelled out in place, unless it can be met in several.
  void setType(Sketch& sketch, XSTypeDefinition* type, bool shared) {
    if (type == nullptr || (isBuiltIn(*type) && asComplex(*type) != nullptr)) {
      sketch.type = "any";
    } else if (asComplex(*type) == nullptr && (isBuiltIn(*type) || type->getAnonymous())) {
      describeSimpleType(static_cast<Simple&>(*type), sketch, omissions_);
    } else if (type->getAnonymous() && !shared && spelledOut_.insert(type).second) {
      const Sketch definition = define(*type);
      addComments(sketch, definition.comments);
      sketch.type = definition.type;
      sketch.options = definition.options;
      sketch.base = definition.base;
      sketch.children = definition.children;
    } else {
      sketch.base = nameFor({canonical(type), heirs_.contains(canonical(type))}, sketch.local);
    }
  }

  // The type's own part, with its base inherited if it extends one.
  Sketch define(XSTypeDefinition& type) {
    Sketch sketch = flattened(type);
    Complex* complex = asComplex(type);
    XSTypeDefinition* base = type.getBaseType();
    if (complex != nullptr && complex->getDerivationMethod() == XSConstants::DERIVATION_EXTENSION &&
        !isBuiltIn(*base)) {
      inherit(sketch, *base);
    }
    const std::vector<std::string> documentation = documentationOfType(type);
    sketch.comments.insert(sketch.comments.begin(), documentation.begin(), documentation.end());
    return sketch;
  }

  // Leaves the sketch as it is unless it has everything of the base unchanged.
  void inherit(Sketch& sketch, XSTypeDefinition& baseType) {
    const Sketch& base = flattened(baseType);
    Members rest = sketch.children;
    for (const Sketch& child : base.children) {
      if (std::erase(rest, child) == 0) return;
    }
    if (sketch.type != base.type || sketch.options != base.options) return;
    for (const std::string& comment : base.comments) std::erase(sketch.comments, comment);
    sketch = {.base = nameFor({canonical(&baseType), false}), .children = std::move(rest), .comments = sketch.comments};
  }

  Sketch withHeirs(XSTypeDefinition& type) {
    Sketch sketch = flattened(type);
    std::vector<Members> alternatives = {sketch.children};
    std::string names;
    for (XSTypeDefinition* heir : heirs_[&type]) {
      const Sketch& derived = flattened(*heir);
      if (sketch.type.empty()) sketch.type = derived.type;
      alternatives.push_back(derived.children);
      names += (names.empty() ? "" : ", ") + fromXerces(heir->getName());
    }
    sketch.children = unionOf(alternatives);
    sketch.children.insert(sketch.children.begin(), instanceAttribute("type"));
    sketch.comments = {fromXerces(type.getName()) + ", or as xsi:type says: " + names};
    omissions_.note(sketch, "which children go with which xsi:type");
    inherit(sketch, type);
    return sketch;
  }

  // The type with all that it has from its bases.
  const Sketch& flattened(XSTypeDefinition& type) {
    if (const auto known = flattened_.find(&type); known != flattened_.end()) return known->second;
    Sketch sketch;
    Complex* complex = asComplex(type);
    Simple* simple = complex != nullptr ? complex->getSimpleType() : static_cast<Simple*>(&type);
    if (simple != nullptr) describeSimpleType(*simple, sketch, omissions_);
    if (complex != nullptr) {
      if (complex->getContentType() == Complex::CONTENTTYPE_MIXED) sketch.type = "string";
      addAttributes(*complex, sketch);
      if (complex->getParticle() != nullptr) {
        const Members members = membersOf(*complex->getParticle(), sketch);
        sketch.children.insert(sketch.children.end(), members.begin(), members.end());
        addReferenceDocumentation(fromXerces(type.getName()), sketch.children);
      }
    }
    return flattened_.emplace(&type, std::move(sketch)).first->second;
  }

  void addReferenceDocumentation(const std::string& type, Members& members) const {
    for (Sketch& member : members) {
      const auto found = schemas_.referenceDocumentation.find(type + "/" + member.local);
      if (found != schemas_.referenceDocumentation.end()) addComments(member, found->second);
      if (member.kind == Sketch::Kind::Choice) addReferenceDocumentation(type, member.children);
    }
  }

  void addAttributes(Complex& type, Sketch& owner) {
    for (xercesc::XSAttributeUse* use : itemsOf(type.getAttributeUses())) {
      xercesc::XSAttributeDeclaration& declaration = *use->getAttrDeclaration();
      Sketch attribute{.kind = Sketch::Kind::Attribute,
                       .local = fromXerces(declaration.getName()),
                       .uri = fromXerces(declaration.getNamespace()),
                       .min = use->getRequired() ? 1U : 0U,
                       .comments = documentationOf(declaration.getAnnotation())};
      if (declaration.getTypeDefinition() == nullptr) attribute.type = "string";
      if (attribute.type.empty()) setType(attribute, declaration.getTypeDefinition(), false);
      addConstraint(attribute, use->getConstraintType(), use->getConstraintValue());
      owner.children.push_back(std::move(attribute));
    }
    if (type.getAttributeWildcard() != nullptr) {
      Sketch& others = owner.children.emplace_back(wildcardFor(*type.getAttributeWildcard()));
      others.kind = Sketch::Kind::Attribute;
      others.type = "string";
    }
  }

  void addConstraint(Sketch& sketch, XSConstants::VALUE_CONSTRAINT kind, const XMLCh* value) {
    if (kind == XSConstants::VALUE_CONSTRAINT_DEFAULT) {
      omissions_.note(sketch, "a default value", quotedText(fromXerces(value)));
    } else if (kind == XSConstants::VALUE_CONSTRAINT_FIXED) {
      setValues(sketch, {fromXerces(value)}, omissions_);
    }
  }

  Sketch wildcardFor(xercesc::XSWildcard& wildcard) {
    Sketch sketch = wildcardSketch();
    if (wildcard.getConstraintType() != xercesc::XSWildcard::NSCONSTRAINT_ANY) {
      omissions_.note(sketch, "the namespaces that a wildcard allows");
    }
    return sketch;
  }

  Members membersOf(XSParticle& particle, Sketch& owner) {
    std::vector<Members> parts;
    bool isChoice = true;
    if (XSElementDeclaration* element = particle.getElementTerm()) {
      addWithSubstitutes(*element, parts);
    } else if (xercesc::XSWildcard* wildcard = particle.getWildcardTerm()) {
      Sketch& any = parts.emplace_back().emplace_back(wildcardFor(*wildcard));
      any.min = any.max = 1;
    } else if (xercesc::XSModelGroup* group = particle.getModelGroupTerm()) {
      isChoice = group->getCompositor() == xercesc::XSModelGroup::COMPOSITOR_CHOICE;
      for (XSParticle* inner : itemsOf(group->getParticles())) parts.push_back(membersOf(*inner, owner));
    }
    const std::uint32_t max = particle.getMaxOccursUnbounded() ? kUnbounded : particle.getMaxOccurs();
    if (max == 0) return {};
    return repeated(isChoice ? choiceOf(parts, owner, omissions_) : sequenceOf(parts, owner, omissions_),
                    particle.getMinOccurs(), max, owner, omissions_);
  }

  void addWithSubstitutes(XSElementDeclaration& element, std::vector<Members>& alternatives) {
    if (!element.getAbstract()) alternatives.push_back({describeElement(element, false)});
    const auto found = substitutes_.find(&element);
    if (found == substitutes_.end()) return;
    for (XSElementDeclaration* substitute : found->second) addWithSubstitutes(*substitute, alternatives);
  }

  // The same declaration always gives the same sketch, by which an extension is known to have its base's children.
  Sketch describeElement(XSElementDeclaration& element, bool isRoot) {
    if (const auto known = elements_.find(&element); known != elements_.end()) return known->second;
    Sketch sketch{.local = fromXerces(element.getName()),
                  .uri = fromXerces(element.getNamespace()),
                  .comments = documentationOf(element.getAnnotation())};
    setType(sketch, element.getTypeDefinition(), !isRoot && element.getScope() == XSConstants::SCOPE_GLOBAL);
    if (element.getNillable() && sketch.type != "any") sketch.options["nullable"] = "true";
    addConstraint(sketch, element.getConstraintType(), element.getConstraintValue());
    auto* keys = element.getIdentityConstraints();
    for (XMLSize_t i = 0; keys != nullptr && i < keys->getLength(); ++i) {
      omissions_.note(sketch, "an identity constraint", "(" + fromXerces(keys->item(i)->getName()) + ")");
    }
    if (!isRoot) elements_.emplace(&element, sketch);
    return sketch;
  }

  const SchemaSet& schemas_;
  Omissions omissions_;
  std::map<const XSElementDeclaration*, std::vector<XSElementDeclaration*>> substitutes_;
  std::map<const XSTypeDefinition*, std::vector<XSTypeDefinition*>> heirs_;
  std::map<const XSElementDeclaration*, Sketch> elements_;
  std::map<const XSTypeDefinition*, Sketch> flattened_;
  std::set<const XSTypeDefinition*> spelledOut_;
  std::map<Use, std::string> names_;
  std::set<std::string> taken_;
  std::deque<Use> pending_;
};

}  // namespace
}  // namespace xsd

Imported importXsd(const SourceText& schema, const std::string& root, const DefinitionReader& reader) {
  Imported imported;
  xml::withXerces([&] {
    const xsd::SchemaSet schemas = xsd::loadSchemaSet(schema, reader);
    xsd::Importer importer(schemas);
    imported = {printSketch(importer.import(xsd::findRoot(schemas, root))), schemas.warnings};
    for (const Diagnostic& warning : importer.omissions().warnings(schema.name)) imported.warnings.push_back(warning);
  });
  return imported;
}

}  // namespace graft::core
