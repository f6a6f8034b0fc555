// Asks for advice when a banner opens, shows it there, and reports what the person then saves.
// Nothing here can hold up the banner: on any failure it is left as it was.

const options = document.currentScript.dataset;
const site = new URL(`v1/sites/${encodeURIComponent(options.site)}/`, document.currentScript.src);
// Advice that came later than this would move the buttons under the person's hand.
const PATIENCE_MS = 2500;
const GIVE_UP_MS = 15000;
// How long after a click a save still counts as that click's; c15t saves asynchronously.
const CLICK_MS = 1000;

const opened = new Map(); // each open dialog, and the panel in it
let platform, banner, credentials, advice, adviceIsFresh;
let extras = {};
let clickedAt = -Infinity;
let adviceShown = false;
let pressedMethod; // what the latest button clicked stands for, if we know the button

const warn = (error) => console.warn("Consent Recommender:", error.message);

async function getJson(url, init) {
  const reply = await fetch(url, { ...init, signal: AbortSignal.timeout(GIVE_UP_MS) });
  if (reply.ok) return reply.json();
  const { detail = reply.statusText } = await reply.json().catch(() => ({}));
  throw Object.assign(new Error(`${reply.status} ${detail}`), { status: reply.status });
}

// The site's back end answers {subject, token} for a person it knows, and {} for anyone else.
// If it fails there is no advice: a stranger's could go against what this person has refused.
async function identify() {
  const person = options.tokenUrl && (await getJson(options.tokenUrl, { method: "POST" }));
  return person?.token ? person : { token: options.key };
}

async function post(path, body, mayRenew = true) {
  const { subject, token } = await (credentials ??= identify());
  if (!token) throw new Error("needs data-key, or a token from data-token-url");
  try {
    return await getJson(new URL(path, site), {
      method: "POST",
      headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
      body: JSON.stringify({ ...body, subject, gpc: navigator.globalPrivacyControl === true }),
      credentials: "omit",
      keepalive: true, // a banner may reload the page as it saves
    });
  } catch (error) {
    if (error.status !== 401 || !subject || !mayRenew) throw error;
    credentials = null;
    return post(path, body, false);
  }
}

const isChild = () => extras.child ?? ("child" in options && options.child !== "false");

async function fetchAdvice() {
  return post(`recommendations?format=${platform.format}`, {
    answers: extras.answers ?? (options.answers && JSON.parse(options.answers)),
    child: isChild(),
  });
}

function rowsOf(reply) {
  const bySetting = new Map(reply.recommendations.map((one) => [one.setting, one]));
  const visible = banner.read();
  return Object.entries(reply.switches)
    .filter(([name]) => Object.hasOwn(visible, name))
    .map(([name, labels]) => {
      const advice = Object.keys(labels).map((setting) => bySetting.get(setting));
      const on = advice.every((one) => one.decision === "allow");
      return { name, label: Object.values(labels).join(", "), on, wasOn: visible[name], advice };
    });
}

async function suggest(dialog, place) {
  const opening = {};
  opened.set(dialog, opening);
  const deadline = performance.now() + PATIENCE_MS;
  if (!adviceIsFresh) advice = fetchAdvice().catch(warn);
  adviceIsFresh = true;
  const reply = await advice;
  if (!reply || performance.now() > deadline || opened.get(dialog) !== opening) return;
  const rows = rowsOf(reply);
  if (!rows.length) return;
  const on = new Set(rows.filter((row) => row.on).map((row) => row.name));
  const reject = place.reject && [...dialog.querySelectorAll(place.reject)].find(isOpen);
  opening.panel = createPanel(rows, reject, () => banner.write(on), () => banner.write(new Set()));
  // Banners colour their text, not always the dialog around it.
  const text = dialog.querySelector("p, [data-testid$=title], [data-testid*=trigger]");
  const { color } = getComputedStyle(text ?? dialog);
  Object.assign(opening.panel.style, { color, margin: place.margin ?? "" });
  // On a phone the panel would push the buttons off the screen: the card scrolls only if bounded.
  const card = place.mustScroll && dialog.closest(place.mustScroll);
  if (card) card.style.maxHeight = "calc(100dvh - 3rem)";
  const next = place.before && dialog.querySelector(place.before);
  if (next) next.before(opening.panel);
  else ((place.inside && dialog.querySelector(place.inside)) || dialog).append(opening.panel);
}

// Saves by the site's code, and a platform's automatic defaults, are not the person's choice.
async function saved() {
  const byPerson = performance.now() - clickedAt < CLICK_MS;
  const states = banner.read();
  const [advice_shown, pressed] = [adviceShown, pressedMethod];
  clickedAt = -Infinity;
  adviceIsFresh = adviceShown = false;
  const reply = byPerson && !isChild() && (await advice);
  if (!reply || !(await credentials)?.subject) return;
  const choices = new Map();
  for (const [name, labels] of Object.entries(reply.switches)) {
    if (typeof states[name] !== "boolean") continue;
    for (const setting of Object.keys(labels)) {
      const allowed = states[name] && choices.get(setting) !== "deny";
      choices.set(setting, allowed ? "allow" : "deny");
    }
  }
  if (!choices.size) return;
  const method = pressed ?? methodByOutcome(new Set(choices.values()));
  await post("decisions", { choices: Object.fromEntries(choices), advice_shown, method });
}

function methodByOutcome(decisions) {
  return decisions.size > 1 ? "custom" : decisions.has("allow") ? "accept_all" : "reject_all";
}

function noteClick(event) {
  const path = event.composedPath();
  const dialog = path.find((node) => opened.has(node));
  const pressed = "button:not([role=switch]), a, [role=button], [type=submit], [type=button]";
  if (!event.isTrusted || !dialog || !path.some((node) => node.matches?.(pressed))) return;
  clickedAt = performance.now();
  const buttons = Object.entries({ suggestions: "[data-consent-suggestions]", ...platform.buttons });
  pressedMethod = buttons.find(([, button]) => path.some((node) => node.matches?.(button)))?.[0];
  adviceShown ||= !!opened.get(dialog).panel;
}

const isOpen = (node) => node.getClientRects().length && node.getAttribute("aria-hidden") !== "true";

function close(dialog) {
  opened.get(dialog).panel?.remove();
  opened.delete(dialog);
}

function scan() {
  for (const dialog of opened.keys()) if (!isOpen(dialog)) close(dialog);
  for (const candidate of platform ? [platform] : PLATFORMS) {
    for (const place of candidate.places) {
      for (const dialog of document.querySelectorAll(place.dialog)) {
        observer.observe(dialog, { attributes: true });
        if (opened.has(dialog) || !candidate.library() || !isOpen(dialog)) continue;
        platform = candidate;
        banner ??= platform.connect(platform.library(), () => void saved().catch(warn));
        suggest(dialog, place).catch(warn);
      }
    }
  }
}

// Once a frame at most, however busy the page is.
let frame;
const observer = new MutationObserver(() => {
  frame ??= requestAnimationFrame(() => ((frame = null), scan()));
});
observer.observe(document.documentElement, { childList: true, subtree: true });
addEventListener("load", scan);
addEventListener("click", noteClick, true);
addEventListener("keydown", includePanelInTabOrder, true);
addEventListener("consent-recommender:refresh", ({ detail }) => {
  extras = { ...extras, ...detail };
  credentials = null;
  adviceIsFresh = false;
  for (const dialog of opened.keys()) close(dialog);
  scan();
});
scan();
