
function activate(event) {
  const {statement, posts, label, side} = event.target.closest("[data-statement], [data-posts]")?.dataset ?? {};
  if (statement === undefined && !posts) return;
  event.preventDefault();
  if (posts) openPosts(JSON.parse(posts), label);
  else openStatement({id: statement, label, side});
}

function showOnly(boxes, key, value) {
  for (const box of boxes) box.hidden = box.dataset[key] !== value;
  drawVisibleCharts();
}

// Dragging over a quote to copy it is not a click on it.
document.addEventListener("click", (event) => getSelection().isCollapsed && activate(event));
document.addEventListener("keydown", (event) => ["Enter", " "].includes(event.key) && activate(event));
document.addEventListener("toggle", drawVisibleCharts, true);
byId("group")?.addEventListener("change", ({target}) => showOnly(document.querySelectorAll(".group"), "group", target.value));
for (const choice of document.querySelectorAll("select.method")) {
  choice.addEventListener("change", () => showOnly(choice.closest("section").querySelectorAll("[data-method]"), "method", choice.value));
}
byId("search").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.value.trim()) return;
  event.preventDefault();
  openPanel({words: event.target.value.trim()}, "Search");
});
byId("posts-side").addEventListener("change", () => listPosts());
byId("posts-search").addEventListener("input", () => listPosts());
byId("more").addEventListener("click", () => listPosts(byId("posts-list").children.length));
byId("close").addEventListener("click", () => byId("posts").close());
byId("posts").addEventListener("click", (event) => {
  if (event.target === byId("posts") && event.clientX < byId("posts").getBoundingClientRect().left) byId("posts").close();
});
// The text is usable at once, and the charts follow.
setTimeout(drawVisibleCharts);
