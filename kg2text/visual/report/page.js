// Examples are built this many at a time, as the reader gets to them.
const PAGE = 40;
const data = JSON.parse(byId("data").textContent);

function showScores() {
  const names = Object.keys(data.scores[0][1]).filter((name) => !/_(precision|recall)$/.test(name));
  const quality = names.filter((name) => !data.rates.includes(name));
  filled(byId("scores"), [
    quality.length && scorePlot(data.scores, quality, "quality", "higher is better"),
    scorePlot(data.scores, data.rates, "faults", "lower is better"),
    element("details", "signature", element("summary", "", "signature"), data.signature),
  ]).hidden = false;
}

function searchable(example) {
  const { id, nodes, triples, segments, references } = example;
  const parts = [id, ...nodes.map((node) => node.label), ...triples.map(([, relation]) => relation)];
  return [...parts, segments.map(([text]) => text).join(""), ...references].join("\n").toLowerCase();
}

// An option's value is its place in the list of tests that is returned.
function offer(select, choices) {
  const count = (test) => data.examples.filter(test).length;
  choices.forEach(([name, test], place) => select.add(new Option(`${name} (${count(test)})`, place)));
  return choices.map(([, test]) => test);
}

function showExamples() {
  const isFaulty = (example) => Object.keys(example.findings).length > 0;
  const findingTests = offer(byId("finding"), [
    ["all texts", () => true],
    ["any finding", isFaulty],
    ["no finding", (example) => !isFaulty(example)],
    ...data.kinds.map((kind) => [spaced(kind), (example) => kind in example.findings]),
  ]);
  const groups = [...new Set(data.examples.map((example) => example.group))].filter(Boolean).sort();
  const groupTests = offer(byId("group"), [
    ["all groups", () => true],
    ...groups.map((group) => [group, (example) => example.group === group]),
  ]);
  byId("group").hidden = !groups.length;

  const list = byId("examples");
  let matching = [];
  function more() {
    const shown = list.childElementCount;
    filled(list, matching.slice(shown, shown + PAGE).map(exampleView));
    byId("more").hidden = list.childElementCount === matching.length;
  }
  function refilter() {
    const wanted = byId("search").value.trim().toLowerCase();
    matching = data.examples
      .filter(findingTests[byId("finding").value])
      .filter(groupTests[byId("group").value])
      .filter((example) => !wanted || (example.searchable ??= searchable(example)).includes(wanted));
    if (byId("order").value === "input") matching.sort((a, b) => a.position - b.position);
    byId("count").value = `${matching.length} of ${data.examples.length}`;
    list.replaceChildren();
    more();
    if (byId("texts").getBoundingClientRect().top < 0) byId("texts").scrollIntoView();
  }

  const legend = { unsupported_numbers: "number", unsupported_names: "name", blanks: "blank" };
  Object.assign(legend, { repetition: "repeated", "node missing": "missing" });
  filled(byId("legend"), Object.entries(legend).map(([className, name]) => element("span", className, name)));
  byId("search").addEventListener("input", refilter);
  for (const id of ["finding", "group", "order"]) byId(id).addEventListener("change", refilter);
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  for (const event of ["mouseover", "focusin"]) document.addEventListener(event, lightUp);
  byId("more").addEventListener("click", more);
  new IntersectionObserver((seen) => seen.at(-1).isIntersecting && more()).observe(byId("more"));
  byId("texts").hidden = false;
  refilter();
}

byId("about").textContent = data.about.join(" · ");
if (data.curves) {
  filled(byId("curves"), data.curves.map(curve));
  byId("training").hidden = false;
}
if (data.examples) {
  showScores();
  showExamples();
}
