const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const [label, score, least, panel] = ["label", "score", "least", "evidence"].map((id) =>
  document.getElementById(id),
);

function filter() {
  least.value = score.value;
  for (const item of all("[data-score]")) {
    const other = label.value && item.dataset.label !== label.value;
    item.classList.toggle("off", other || Number(item.dataset.score) < Number(score.value));
  }
  const linked = new Set(all("[data-ends]:not(.off)").flatMap((e) => e.dataset.ends.split(" ")));
  for (const node of all("[data-node]")) node.classList.toggle("off", !linked.has(node.dataset.node));
  const narrowed = Boolean(label.value) || Number(score.value) > 0;
  for (const article of all("article")) {
    article.classList.toggle("off", narrowed && !article.querySelector(".arc:not(.off)"));
  }
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function choose(event) {
  const edge = event.target.closest("[data-edge]")?.dataset.edge;
  if (edge === undefined) return;
  for (const item of all(".chosen")) item.classList.remove("chosen");
  for (const item of all(`[data-edge="${edge}"]`)) item.classList.add("chosen");
  const cells = all(`tr[data-edge="${edge}"] td`).slice(0, 3);
  panel.replaceChildren(element("h2", cells.map((cell) => cell.textContent).join(" → ")));
  for (const item of evidence[edge]) {
    const id = `document-${item.document}`;
    for (const arc of all(`#${id} [data-link="${item.link}"]`)) arc.classList.add("chosen");
    const link = element("a", `${item.name} (${item.score.toFixed(2)})`);
    link.href = `#${id}`;
    panel.append(element("p", link, element("br"), item.sentence));
  }
}

label.addEventListener("input", filter);
score.addEventListener("input", filter);
document.addEventListener("click", choose);
document.addEventListener("keydown", (event) => event.key === "Enter" && choose(event));
