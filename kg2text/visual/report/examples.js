const HUES = 8;
// An object this far from its root starts a tree of its own, so that no tree grows too wide.
const DEEPEST = 2;

// Elements of one example that have the same source light up together.
function linked(made, source) {
  made.dataset.source = source;
  made.tabIndex = 0;
  return made;
}

function nodeView({ label, kind, missing, source }) {
  const view = element("bdi", `node ${kind} hue-${source % HUES}${missing ? " missing" : ""}`, label);
  view.title = missing ? `${kind}, missing from the text` : kind;
  return linked(view, source);
}

// Each triple is drawn once. A node that several lead to is drawn at each, in its one colour.
function graphView({ nodes, triples }) {
  const outgoing = new Map();
  triples.forEach(([subject, relation, object], place) => {
    if (!outgoing.has(subject)) outgoing.set(subject, []);
    outgoing.get(subject).push({ relation, object, source: nodes.length + place });
  });
  const objects = new Set(triples.map(([, , object]) => object));
  const subjects = [...outgoing.keys()].sort((a, b) => objects.has(a) - objects.has(b));
  const inTriples = new Set([...subjects, ...objects]);

  function tree(node, depth) {
    const edges = depth < DEEPEST ? outgoing.get(node) : undefined;
    if (!edges) return nodeView(nodes[node]);
    outgoing.delete(node);
    const views = edges.map(({ relation, object, source }) => {
      const arrow = element("div", "arrow", linked(element("bdi", "relation", relation), source));
      return element("div", "edge", arrow, tree(object, depth + 1));
    });
    return element("div", "tree", nodeView(nodes[node]), element("div", "edges", views));
  }

  const graph = element("div", "graph");
  for (const subject of subjects) if (outgoing.has(subject)) graph.append(tree(subject, 0));
  for (const [kind, heading] of [["entity", "entities"], ["keyword", "keywords"]]) {
    const loose = nodes.filter((node, number) => node.kind === kind && !inTriples.has(number));
    if (!loose.length) continue;
    graph.append(element("div", "loose", element("small", "", heading), loose.map(nodeView)));
  }
  return graph;
}

function textView({ segments, nodes }) {
  const views = segments.map(([text, source, finding]) => {
    if (source === null && !finding) return text;
    const origin = source === null ? "" : source < nodes.length ? `hue-${source % HUES}` : "worded";
    const view = element("span", `${origin} ${finding ?? ""}`.trim(), text);
    if (finding) view.title = spaced(finding);
    return source === null ? view : linked(view, source);
  });
  const view = element("p", "text", views);
  view.dir = "auto";
  return view;
}

function referencesView(references) {
  const [first, ...others] = references.map((text) => Object.assign(element("p", "", text), { dir: "auto" }));
  const summary = element("summary", "", `${others.length} more reference${others.length > 1 ? "s" : ""}`);
  const view = element("div", "references", first, others.length && element("details", "", summary, others));
  view.title = "reference";
  return view;
}

function exampleView(example) {
  const findings = Object.entries(example.findings).map(([kind, found]) => {
    const quoted = kind === "blanks" ? `${found.length}` : found.join("; ");
    return element("li", "", `${spaced(kind)}: `, element("bdi", "", quoted));
  });
  const references = referencesView(example.references);
  return element(
    "article",
    "",
    element("h3", "", [example.id, example.group].filter(Boolean).join(" · ")),
    graphView(example),
    element("div", "", textView(example), element("ul", "findings", findings), references),
  );
}

function lightUp({ target }) {
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  const source = target.dataset?.source;
  if (source === undefined) return;
  for (const twin of target.closest("article").querySelectorAll(`[data-source="${source}"]`)) {
    twin.classList.add("lit");
  }
}
