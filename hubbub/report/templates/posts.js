
// What the panel shows: a statement's posts, or a list of posts.
let opened = {};
const PAGE = 100;

function postItem(post) {
  const about = [
    post.time && clockText(wallClock(post.time)),
    post.side,
    post.source,
    post.repost && "repost",
    post.copies > 1 && `posted ${post.copies.toLocaleString("en")} times`,
    ...Object.entries(post.columns ?? {}).map((pair) => pair.join(": ")),
    `post ${post.post_id}`,
  ];
  const meta = element("p", {className: "meta"}, about.filter(Boolean).join(" · "));
  if (/^https?:\/\//i.test(post.link ?? "")) {
    meta.append(" · ", element("a", {href: post.link, target: "_blank", rel: "noopener noreferrer"}, "original"));
  }
  return element("li", {}, element("p", {dir: "auto"}, post.text), meta);
}

// `hubbub serve` puts its own in place of this one.
let findPosts = async ({id, postIds, during, side, words, offset}) => {
  const entries = id ? brief.statements[id].sample : (postIds ?? Object.keys(brief.posts)).map((post_id) => ({post_id}));
  const isDuring = (post) => post.time && wallClock(post.time) >= during.from && wallClock(post.time) < during.to;
  // All of a whole brief's samples lie in its period, so a step of time can draw on them all.
  const pool = during && id === brief.totals.statement_id ? Object.keys(brief.posts).map((post_id) => ({post_id})) : entries;
  const found = pool
    .map((entry) => ({...own(brief.posts, entry.post_id), ...entry}))
    .filter((post) => (!side || post.side === side) && (!during || isDuring(post)))
    .filter((post) => post.text?.toLowerCase().includes(words.toLowerCase()));
  const statement = id && brief.statements[id];
  const total = during?.posts ?? (side && statement ? own(statement.sides, side)?.posts ?? 0 : statement?.posts);
  const covered = found.reduce((sum, post) => sum + (post.copies ?? 1), 0);
  let note = `A sample: ${counted(found.length, "text")}${total && !words ? ` from ${counted(total, brief.unit)}` : ""}.`;
  if (postIds) note = opened.label ? "Some of the posts that say so." : "";
  else if (covered === total && !words) note = `All ${counted(total, brief.unit)}.`;
  else if (!id) note = `Found in ${found.length} of the ${counted(entries.length, "post")} sampled for this page.`;
  return {posts: found.slice(offset, offset + PAGE), more: found.length > offset + PAGE, note};
};

let lastRequest = 0;
async function listPosts(offset = 0) {
  const request = ++lastRequest;
  const found = await findPosts({...opened, side: byId("posts-side").value, words: byId("posts-search").value, offset});
  if (request !== lastRequest) return;
  if (!offset) byId("posts-list").replaceChildren();
  byId("posts-list").append(...found.posts.map(postItem));
  byId("posts-note").textContent = found.note;
  byId("more").hidden = !found.more;
}

function openPanel(what, title, counts = "") {
  opened = what;
  byId("posts-title").textContent = title;
  byId("posts-counts").textContent = counts;
  byId("posts-side").value = what.side ?? "";
  byId("posts-side").disabled = Boolean(what.during);
  byId("posts-search").value = what.words ?? "";
  byId("posts-chart").hidden = true;
  if (!byId("posts").open) byId("posts").showModal();
  byId("posts").scrollTop = 0;
  listPosts();
}

function openPosts(postIds, label) {
  openPanel({postIds, label}, label ?? "The post quoted");
}

function openStatement(what) {
  const statement = own(brief.statements, what.id);
  if (!statement) return;
  const sizes = ({posts, voices}) => `${counted(posts, brief.unit)} by ${counted(voices, "voice")}`;
  const sides = Object.entries(statement.sides).map(([side, counts]) => ` ${side}: ${sizes(counts)}.`);
  if (what.during) {
    const step = `${clockText(what.during.from)} to ${clockText(what.during.to)}`;
    return openPanel(what, what.label, `${counted(what.during.posts, brief.unit)}, ${step}.`);
  }
  openPanel(what, what.label, `${sizes(statement)}.${sides.join("")}`);
  if (Object.values(statement.volume).some((volume) => Object.keys(volume).length > 2)) {
    byId("posts-chart").hidden = false;
    drawVolume(byId("posts-chart"), bySide(what.id, what.label));
  }
}
