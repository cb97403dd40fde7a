#include "checks/fixes/structs/Family.h"

#include "checks/fixes/support/Effects.h"
#include "checks/fixes/support/Launches.h"
#include "checks/fixes/support/Rewriting.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace cudalint {
namespace {

bool isRelease(const SyntaxNode& node) {
  if (node.is(Syntax::Other)) return node.isWritten && node.text().starts_with("delete");
  return node.callee == Callee::Standard &&
         llvm::is_contained({"free", "cudaFree", "cudaFreeHost"}, node.name);
}

bool isCopy(const SyntaxNode& call) { return llvm::StringRef(call.name).contains_insensitive("memcpy"); }

class Gatherer {
public:
  Gatherer(const Record& record, Audit& audit) : record_(record), audit_(audit) {}

  Family gather(const SyntaxNode& parameter) {
    family_.variables.insert(&parameter);
    for (size_t next = 0; next < family_.variables.size() && audit_.holds(); ++next)
      visit(*family_.variables[next]);
    return std::move(family_);
  }

private:
  std::optional<Holder> holderOf(const SyntaxNode& variable) const {
    if (!variable.isAnchorWritten || !variable.parent || variable.isShared || rootOf(variable).isTemplate)
      return std::nullopt;
    const SyntaxNode& first = variable.parent->is(Syntax::Declaration) ? (*variable.parent)[0] : variable;
    const std::string spelled = llvm::join(first.file->tokensIn(first.begin, first.anchor), "");
    const bool isLocal = variable.parent->is(Syntax::Declaration);
    if (spelled == "std::vector<" + record_.name + ">" || spelled == "vector<" + record_.name + ">")
      return isLocal ? std::optional(Holder::Vector) : std::nullopt;
    const std::string type = elementTypeOf(first);
    if ((type != record_.name && type != "struct " + record_.name) || variable.typeKind != TypeKind::Pointer)
      return std::nullopt;
    if (variable.children.size() == 1) return Holder::Pointer;
    return isLocal && variable.children.size() == 2 && variable.file->tokenBefore(variable.anchor) != "*"
               ? std::optional(Holder::Array)
               : std::nullopt;
  }

  bool link(const SyntaxNode* name) {
    if (!name || !name->declaration || !name->declaration->is(Syntax::Variable)) return false;
    family_.variables.insert(name->declaration);
    return true;
  }

  void visit(const SyntaxNode& variable) {
    const std::optional<Holder> holder = holderOf(variable);
    if (!audit_.require(holder.has_value(), placeOf(variable) + " declares '" + variable.name +
                                                "' in a way that cannot be split"))
      return;
    family_.holders[&variable] = *holder;
    if (variable.parent->is(Syntax::Function))
      linkCallers(variable);
    else
      family_.variables.insert_range(variable.parent->children);
    audit_.understandsUses(
        variable, [&](const SyntaxNode& use) { return use.is(Syntax::Name) && addUse(use, *holder); });
  }

  void linkCallers(const SyntaxNode& parameter) {
    const SyntaxNode& function = *parameter.parent;
    const size_t index = llvm::find(function.children, &parameter) - function.children.begin();
    audit_.require(!function.uses.empty(), "the callers of '" + function.name + "' are not in sight");
    audit_.understandsUses(function, [&](const SyntaxNode& use) {
      const size_t place = index + (isLaunch(use) ? 1 : 0);
      return isKernelQuery(use) || ((isLaunch(use) || use.is(Syntax::Call)) && place < use.children.size() &&
                                    use[place].is(Syntax::Name) && link(&use[place]));
    });
  }

  bool addElement(const SyntaxNode& element) {
    const SyntaxNode& user = *element.parent;
    if (user.is(Syntax::Member) && keepsAddressPrivate(user, Atomics::Allowed) &&
        llvm::is_contained(llvm::map_range(record_.fields, std::mem_fn(&RecordField::name)), user.name)) {
      family_.fields.push_back(&user);
      return true;
    }
    // A value that reads the element would see the fields that are set before it.
    const SyntaxNode* array = element[0].declaration;
    const bool fills = user.is(Syntax::Call, "operator=") && &user[0] == &element && isStatement(user) &&
                       user[1].is(Syntax::Construct) && user[1].children.size() == record_.fields.size() &&
                       isPure(element[1]) && !dependsOn(user[1], *array);
    if (fills) family_.fillings.push_back(&user);
    return fills;
  }

  bool addUse(const SyntaxNode& use, Holder holder) {
    const SyntaxNode& user = *use.parent;
    if ((user.is(Syntax::Subscript) || user.is(Syntax::Call, "operator[]")) && &user[0] == &use)
      return addElement(user);
    if (holder == Holder::Pointer && user.declaration && user.declaration->is(Syntax::Function)) {
      const size_t index = llvm::find(user.children, &use) - user.children.begin() - (isLaunch(user) ? 1 : 0);
      if (index + 1 >= user.declaration->children.size()) return false;
      family_.variables.insert(&(*user.declaration)[index]);
      return true;
    }
    if (user.is(Syntax::Binary, "=") && &user[0] == &use && allocationIn(user[1])) {
      family_.operations.insert(&user);
      return true;
    }
    const SyntaxNode* call =
        enclosing(use, [](const SyntaxNode& each) { return sizeArgumentOf(each) || isRelease(each); });
    if (!call ||
        llvm::none_of(call->children, [&](const SyntaxNode* each) { return arrayNameIn(*each) == &use; }))
      return false;
    family_.operations.insert(call);
    if (isCopy(*call)) return link(arrayNameIn((*call)[0])) && link(arrayNameIn((*call)[1]));
    return arrayNameIn((*call)[0]) == &use;
  }

  const Record& record_;
  Audit& audit_;
  Family family_;
};

} // namespace

const SyntaxNode* arrayNameIn(const SyntaxNode& argument) {
  const SyntaxNode* part = &core(argument);
  if (part->is(Syntax::Unary, "&")) part = &bare((*part)[0]);
  if (part->is(Syntax::Call) && part->children.size() == 1 && (*part)[0].is(Syntax::Member, "data"))
    part = &(*part)[0][0];
  return part->is(Syntax::Name) ? part : nullptr;
}

std::optional<size_t> sizeArgumentOf(const SyntaxNode& call) {
  if (!call.is(Syntax::Call) || call.callee != Callee::Standard) return std::nullopt;
  return llvm::StringSwitch<std::optional<size_t>>(call.name)
      .Case("malloc", 0)
      .Cases({"calloc", "cudaMalloc", "cudaMallocHost", "cudaMallocManaged", "cudaHostAlloc"}, 1)
      .Cases({"memcpy", "memset", "cudaMemcpy", "cudaMemcpyAsync", "cudaMemset", "cudaMemsetAsync"}, 2)
      .Default(std::nullopt);
}

const SyntaxNode* allocationIn(const SyntaxNode& value) {
  const SyntaxNode& made = core(value);
  const bool isNew = made.is(Syntax::Other) && made.isWritten && made.text().starts_with("new") &&
                     made.text().ends_with("]");
  return isNew || (sizeArgumentOf(made) && made.name.ends_with("alloc") && !made.name.starts_with("cuda"))
             ? &made
             : nullptr;
}

bool isNull(const SyntaxNode& value) {
  return llvm::is_contained({"nullptr", "NULL", "0", "{}"}, value.text());
}

Family familyOf(const SyntaxNode& parameter, const Record& record, Audit& audit) {
  return Gatherer(record, audit).gather(parameter);
}

} // namespace cudalint
