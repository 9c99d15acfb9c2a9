// An explanation as JSON, written a piece at a time, since a cluster may have thousands of objects.
#include "explain/print.h"
#include "explain/steps.h"
#include "json/writer.h"

namespace clustermark {
namespace {

JsonTree Sentences(auto&& texts) {
  return texts | std::views::transform(Printable) | std::ranges::to<std::vector>();
}

JsonTree NameOf(const ObjectMeta& object) {
  return {{"apiVersion", object.resource.api_version},
          {"kind", object.resource.kind},
          {"namespace", object.name_space},
          {"name", object.name}};
}

JsonTree NamesOf(std::span<const std::size_t> objects, const Explanation& explanation) {
  JsonTree list = JsonTree::array();
  for (const std::size_t index : objects)
    list.push_back(NameOf(explanation.objects()[index].meta()));
  return list;
}

JsonTree TreeOf(const StuckObject& object, const ExplainReport& report) {
  const ObjectMeta& meta = object.meta();
  JsonTree tree = NameOf(meta);
  tree["terminatingSince"] = meta.deleted_at ? JsonTree(FormatTime(*meta.deleted_at)) : JsonTree();
  tree["says"] = Sentences(object.statements | std::views::transform(&Statement::text));
  tree["waitsOn"] = NamesOf(object.waits_on, report.explanation);
  tree["finalizers"] = JsonTree::array();
  for (const PendingFinalizer& finalizer : object.finalizers) {
    const std::string release =
        ReleaseCommand(std::array{&meta}, finalizer.name) + report.cluster_arguments;
    tree["finalizers"].push_back(
        {{"name", finalizer.name},
         {"clearedBy", finalizer.controller->description},
         {"waitsFor", Sentences(WaitsOf(finalizer))},
         {"leaksIfForced", WhatLeaks(finalizer.name)},
         {"release", finalizer.may_be_forced ? JsonTree(release) : JsonTree()}});
  }
  return tree;
}

}  // namespace

std::string ExplanationAsJson(const ExplainReport& report) {
  const Explanation& explanation = report.explanation;
  const std::vector<std::size_t> order = explanation.CausesOf(report.targets);
  const HeldObjects held(explanation);
  JsonWriter out(true);
  out.BeginObject();
  out.Key("stuck").Value(JsonTree(report.IsStuck()));
  out.Key("complete").Value(JsonTree(explanation.view().unread.empty()));
  out.Key("rootCauses").BeginArray();
  for (const std::size_t index : order) {
    const ExplainedCause& cause = explanation.causes()[index];
    out.BeginObject();
    out.Key("cause").Value(JsonTree(Printable(cause.cause.text)));
    out.Key("holds").BeginArray();
    for (const std::size_t object : held.Of(cause))
      out.Value(NameOf(explanation.objects()[object].meta()));
    out.End();
    out.Key("steps").BeginArray();
    for (const auto& [text, command, is_force, then] :
         StepsOf(cause, explanation, report.cluster_arguments))
      out.Value(JsonTree{{"text", Printable(text)},
                         {"command", command.empty() ? JsonTree() : JsonTree(command)},
                         {"force", is_force}});
    out.End();
    out.End();
  }
  out.End();
  out.Key("target").Value(report.is_for_all
                              ? JsonTree()
                              : TreeOf(explanation.objects()[report.targets.front()], report));
  out.Key("causes").BeginArray();
  for (const std::size_t index : order)
    out.Value(JsonTree(Printable(explanation.causes()[index].cause.text)));
  for (const StuckObject& object : explanation.objects()) {
    for (const std::string& note : object.notes) out.Value(JsonTree(Printable(note)));
  }
  out.End();
  out.Key("unread").BeginArray();
  for (const auto& [what, cause] : explanation.view().unread)
    out.Value(JsonTree{{"what", what}, {"cause", Printable(cause)}});
  out.End();
  out.Key("contents").BeginArray();
  // The target is the first.
  for (const StuckObject& object :
       explanation.objects() | std::views::drop(report.is_for_all ? 0 : 1))
    out.Value(TreeOf(object, report));
  out.End();
  out.End();
  return out.Take() + "\n";
}

}  // namespace clustermark
