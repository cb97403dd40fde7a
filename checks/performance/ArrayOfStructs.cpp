#include "checks/fixes/Fixes.h"
#include "checks/support/Coalescing.h"
#include "checks/support/Wording.h"

namespace cudalint {
namespace {

std::string structOfArraysOf(const Record& record) {
  std::string text = "struct " + record.name + "Arrays {";
  for (const RecordField& field : record.fields) {
    const auto [element, extents] = llvm::StringRef(field.type).split('[');
    text +=
        " " + element.rtrim().str() + "* " + field.name + (extents.empty() ? "" : "[" + extents.str()) + ";";
  }
  return text + " };";
}

std::string fieldsUsedIn(llvm::ArrayRef<const Waste*> wastes) {
  std::string names;
  for (const RecordField& field : wastes.front()->record->fields) {
    const bool isUsed = llvm::any_of(wastes, [&](const Waste* waste) {
      const Access& access = waste->measured.access;
      return access.recordOffset < field.offset + field.bytes &&
             field.offset < access.recordOffset + access.requestBytes;
    });
    if (isUsed) names += (names.empty() ? "" : ", ") + field.name;
  }
  return names;
}

void report(CheckContext& context, llvm::ArrayRef<const Waste*> wastes) {
  const Waste& first = *wastes.front();
  const MeasuredAccess& measured = first.measured;
  const Record& record = *first.record;
  const bool usesAll = measured.cost.usedShare > first.usedShare;
  FindingBuilder finding = context.reportCost(
      measured,
      llvm::formatv("lanes walk '{0}', an array of {1}-byte '{2}', {3}; use a struct of arrays",
                    measured.array.name, record.bytes, record.name,
                    usesAll ? "storing its fields one by one" : "using only " + fieldsUsedIn(wastes)));
  finding.detail(figureOf(first)).help(structOfArraysOf(record)).launchedAs(measured.run);
  finding.fix(fixes::splitStructs(context, measured, record));
  std::vector<MeasuredAccess> group;
  for (const Waste* waste : wastes)
    group.push_back(waste->measured);
  finding.curedBy(Cure::Kind::PackLanes, group);
  context.noteOtherLines(finding, group, "and here");
  finding.note(record.position, "'" + record.name + "' is declared here");
}

void run(CheckContext& context) {
  forEachWastefulLaunch(context, [&](llvm::ArrayRef<Waste> wastes) {
    std::map<unsigned, std::vector<const Waste*>> byArray;
    for (const Waste& waste : wastes)
      if (waste.record && waste.matters) byArray[waste.measured.cost.array].push_back(&waste);
    for (const auto& [array, same] : byArray)
      report(context, same);
  });
}

const RegisteredCheck kCheck({
    .name = "array-of-structs",
    .group = CheckGroup::Performance,
    .summary = "Lanes walk an array of structs and use few of its fields",
    .explanation = R"(
When each lane takes one struct, the same field lies a whole struct apart from lane to lane. Fires when a warp uses
half or less of the bytes that it fetches, or stores many fields one by one. It is reported instead of
`uncoalesced-access`, and prints the struct-of-arrays form.

Quiet on reading whole structs, and on `float2` to `float4`.

An unsafe fix makes the change in the type, the allocations, the copies, the host's loops and the kernels, where the
fields are plain numbers and every use of the arrays is in sight.
)",
    .badExample = R"(
struct Particle { float x, y, z, vx, vy, vz, mass, charge; };

__global__ void drift(Particle* p, float dt, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i].x += p[i].vx * dt;
}

void launch(Particle* p, int n) { drift<<<(n + 255) / 256, 256>>>(p, 0.1f, n); }
)",
    .goodExample = R"(
struct Particles { float *x, *y, *z, *vx, *vy, *vz, *mass, *charge; };

__global__ void drift(Particles p, float dt, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p.x[i] += p.vx[i] * dt;
}

void launch(Particles p, int n) { drift<<<(n + 255) / 256, 256>>>(p, 0.1f, n); }
)",
    .run = run,
});

} // namespace
} // namespace cudalint
