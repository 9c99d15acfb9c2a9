#include "explain/print.h"
#include "base/text.h"

namespace clustermark {
namespace {

struct Node {
  std::string text;
  std::vector<Node> children;
};

std::string ReleaseCommand(const ObjectMeta& object, const PendingFinalizer& hold,
                           const ExplainStyle& style) {
  return fmt::format("clustermark release {} --finalizer {}{}", TargetArguments(object),
                     ShellWord(hold.finalizer), style.cluster_arguments);
}

Node NodeOf(const Terminating& object, const ExplainStyle& style) {
  const ObjectMeta& stored = object.meta;
  if (!stored.deleted_at) return {stored.Describe() + " is not being deleted"};
  Node node{fmt::format("{}, terminating for {}", stored.Describe(),
                        FormatAge(style.now - *stored.deleted_at))};
  for (const PendingFinalizer& hold : object.holds) {
    Node finalizer{"finalizer " + hold.finalizer, {{"cleared by: " + hold.cleared_by}}};
    for (const std::string& wait : hold.waits_for) {
      finalizer.children.push_back({"waits for: " + wait});
    }
    finalizer.children.push_back({"if forced, leaks: " + hold.if_forced});
    finalizer.children.push_back({"to force: " + ReleaseCommand(stored, hold, style)});
    node.children.push_back(std::move(finalizer));
  }
  if (object.holds.empty() && stored.resource.FullName() == "pods") {
    node.children.push_back({"no finalizer: it waits for its node to confirm that it has stopped"});
  }
  return node;
}

void Draw(const Node& node, const std::string& indent, Printout& text) {
  text.Line("{}", node.text);
  for (const Node& child : node.children) {
    const bool is_last = &child == &node.children.back();
    text.Add(indent).Add(is_last ? "└─ " : "├─ ");
    Draw(child, indent + (is_last ? "   " : "│  "), text);
  }
}

std::string_view Conclusion(const Explanation& explanation) {
  if (!explanation.list_failures.empty())
    return "This was a partial look, so more may be in the way.";
  if (!explanation.IsStuck()) return "Nothing is stuck.";
  const bool is_explained = !explanation.target.holds.empty() || !explanation.contents.empty() ||
                            !explanation.causes.empty();
  return is_explained ? ""
                      : "No finalizer or object holds it. If it stays, check that "
                        "kube-controller-manager is running.";
}

JsonTree Sentences(const std::vector<std::string>& texts) {
  return texts | std::views::transform(Printable) | std::ranges::to<std::vector>();
}

JsonTree TreeOf(const Terminating& object, const ExplainStyle& style) {
  const ObjectMeta& stored = object.meta;
  JsonTree tree = {{"apiVersion", stored.resource.api_version},
                   {"kind", stored.resource.kind},
                   {"namespace", stored.name_space},
                   {"name", stored.name},
                   {"terminatingSince",
                    stored.deleted_at ? JsonTree(FormatTime(*stored.deleted_at)) : JsonTree()},
                   {"finalizers", JsonTree::array()}};
  for (const PendingFinalizer& hold : object.holds) {
    tree["finalizers"].push_back({{"name", hold.finalizer},
                                  {"clearedBy", hold.cleared_by},
                                  {"waitsFor", Sentences(hold.waits_for)},
                                  {"leaksIfForced", hold.if_forced},
                                  {"release", ReleaseCommand(stored, hold, style)}});
  }
  return tree;
}

}  // namespace

Printout ExplanationAsText(const Explanation& explanation, const ExplainStyle& style) {
  Node root = NodeOf(explanation.target, style);
  for (const Terminating& object : explanation.contents) {
    root.children.push_back(NodeOf(object, style));
  }
  for (const std::string& cause : explanation.causes) root.children.push_back({cause});
  for (const auto& [what, cause] : explanation.list_failures) {
    root.children.push_back({fmt::format("Could not list {}: {}", what, cause)});
  }
  Printout text;
  Draw(root, "", text);
  const std::string_view conclusion = Conclusion(explanation);
  return conclusion.empty() ? text : text.Line("{}", conclusion);
}

std::string ExplanationAsJson(const Explanation& explanation, const ExplainStyle& style) {
  JsonTree tree = {{"stuck", explanation.IsStuck()},
                   {"complete", explanation.list_failures.empty()},
                   {"target", TreeOf(explanation.target, style)},
                   {"causes", Sentences(explanation.causes)},
                   {"unread", JsonTree::array()}};
  for (const auto& [what, cause] : explanation.list_failures) {
    tree["unread"].push_back({{"what", what}, {"cause", Printable(cause)}});
  }
  JsonTree& contents = tree["contents"] = JsonTree::array();
  for (const Terminating& object : explanation.contents) contents.push_back(TreeOf(object, style));
  return DumpJson(tree, 2) + "\n";
}

}  // namespace clustermark
