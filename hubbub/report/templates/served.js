
async function ask(path, parameters) {
  const given = parameters.filter(([, value]) => value !== undefined && value !== "");
  try {
    return await (await fetch(`${path}?${new URLSearchParams(given)}`)).json();
  } catch {
    return {error: "The server does not answer. Start it again with: hubbub serve"};
  }
}

findPosts = async ({id, postIds, during, side, words, offset}) => {
  const found = await ask("posts", [
    ...Object.entries({statement: id, side, words, offset}),
    ...(during ? [["from", clockText(during.from)], ["to", clockText(during.to)]] : []),
    ...(postIds ?? []).map((postId) => ["post", postId]),
  ]);
  if (found.error) return {posts: [], more: false, note: found.error};
  const shown = offset + found.posts.length;
  return {posts: found.posts, more: shown < found.total, note: `${shown.toLocaleString("en")} of ${counted(found.total, brief.unit)}.`};
};

byId("ask-go").addEventListener("click", async () => {
  byId("ask-note").textContent = "Reading…";
  const summary = await ask("summary", [
    ...byId("ask-where").value.split("\n").map((line) => ["where", line.trim()]),
    ["method", byId("ask-method").value],
    ["words", byId("ask-words").value],
  ]);
  byId("ask-note").textContent = summary.error ?? summary.note;
  byId("ask-quotes").replaceChildren(...(summary.quotes ?? []).map((quote) => {
    const link = element("a", {role: "button", tabIndex: 0, className: "quote"}, element("q", {dir: "auto"}, quote.text));
    link.dataset.posts = JSON.stringify([quote.post_id]);
    return element("li", {}, link, " ", element("small", {}, counted(quote.voices, "voice")));
  }));
});
