// The panel lives in a shadow root: the banner's styles stay out, and its font and colour come in.
// Everything from the service is set as text, never as markup.

const PANEL = "consent-suggestions";
const STYLE = `
  section { margin: .9em 0; padding: .7em .9em; font-size: 14px; line-height: 1.4; text-align: start;
    border: 1px solid #8886; border-radius: .5em; overflow-wrap: anywhere }
  p, ul { margin: .25em 0; padding: 0 }
  ul { max-height: 25vh; margin-top: .6em; overflow-y: auto; list-style: none; contain: inline-size }
  li { padding: .4em 0; border-top: 1px solid #8886 }
  small { display: inline-block; margin: .15em .1em 0 0; padding: 0 .45em; font-size: 12px;
    border: 1px solid #8888; border-radius: .3em }
  blockquote { margin: .35em 0; padding-left: .7em; border-left: 3px solid #8888; font-style: italic }
  div { display: flex; flex-wrap: wrap; gap: .4em 1em; align-items: center; margin-top: .6em }
  button { font: inherit; color: inherit; background: none; cursor: pointer; padding: .4em .9em;
    border: 1px solid; border-radius: .3em }
  button[aria-expanded] { padding-inline: 0; border: 0; text-decoration: underline }`;
const LOOKS = `color backgroundColor backgroundImage borderTop borderRight borderBottom borderLeft
  borderRadius boxShadow boxSizing fontFamily fontSize fontWeight lineHeight minHeight opacity padding
  textDecoration textTransform`.split(/\s+/);
const MOST_NAMED_OFF = 6;
const MOST_SENTENCES = 2; // for one switch

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const line = (lead, text) => element("p", {}, element("b", {}, lead), text);
const quotation = (text) => element("blockquote", {}, `“${text}”`);

function button(label, action) {
  // A script's click is not the person's.
  return element("button", { type: "button", onclick: (e) => e.isTrusted && action() }, label);
}

// Switches with the same story share one entry.
function explanations(rows) {
  const stories = new Map();
  for (const { label, on, advice } of rows) {
    // Where a bundle stays off, its refused members are the reason.
    const deciding = advice.filter((one) => on || one.decision === "deny");
    const distinct = (partsOf) => [...new Set(deciding.flatMap(partsOf))];
    // The first reason decided. Then come the policy's facts, and last the site's corrections.
    const corrected = (one) => one.evidence.filter((quote) => quote.site_says);
    const story = JSON.stringify([
      on,
      distinct((one) => one.reasons[0]).slice(0, MOST_SENTENCES).join(" "),
      distinct((one) => one.reasons.slice(1, one.reasons.length - corrected(one).length)),
      distinct((one) => one.evidence.map(({ text }) => text)).slice(0, 1),
      distinct((one) => corrected(one).map((quote) => JSON.stringify([quote.text, quote.site_says]))),
    ]);
    stories.set(story, [...(stories.get(story) ?? []), label]);
  }
  return [...stories].map(([story, labels]) => {
    const [on, reason, facts, quotes, corrections] = JSON.parse(story);
    const disputed = corrections.map((pair) => JSON.parse(pair));
    const plain = quotes.filter((text) => !disputed.some(([sentence]) => sentence === text));
    const tags = facts.flatMap((text) => [element("small", {}, text.replace(/\.$/, "")), " "]);
    return element(
      "li",
      {},
      line(`${labels.join(", ")}: ${on ? "on" : "off"}. `, reason),
      element("p", {}, ...tags),
      ...plain.map(quotation),
      ...disputed.flatMap(([text, says]) => [quotation(text), element("p", {}, says)]),
    );
  });
}

// `rows` are {label, on, wasOn, advice}; `reject` is the banner's own "Reject all", if it has one.
function createPanel(rows, reject, useSuggestions, rejectAll) {
  const labels = (test) => rows.filter(test).map((row) => row.label);
  const keptOff = labels((row) => !row.on && !row.wasOn);
  const summary = [
    ["Turns on: ", labels((row) => row.on).join(", ") || "nothing optional"],
    ["Turns off: ", labels((row) => !row.on && row.wasOn).join(", ")],
    ["Keeps off: ", keptOff.length > MOST_NAMED_OFF ? "all the rest" : keptOff.join(", ")],
    ["Changed since you chose: ", labels((row) => row.advice.some((one) => one.review)).join(", ")],
  ].flatMap(([lead, text]) => (text ? [line(lead, text)] : []));

  const why = element("ul", { hidden: true, tabIndex: 0, ariaLabel: "Reasons" });
  why.append(...explanations(rows));
  const toggle = button("Why?", () => {
    why.hidden = !why.hidden;
    toggle.ariaExpanded = !why.hidden;
  });
  toggle.ariaExpanded = false;

  // Accepting advice is never more prominent than refusing: it looks the same, or both stand here.
  const use = button("Use suggestions", useSuggestions);
  use.dataset.consentSuggestions = "";
  const buttons = reject ? [use] : [button("Reject all", rejectAll), use];
  if (reject) {
    const looks = getComputedStyle(reject);
    for (const property of LOOKS) use.style[property] = looks[property];
    use.style.paddingInline = ".7em"; // its label is the longer one
  }

  const panel = document.createElement(PANEL);
  panel.style.display = "block";
  const root = panel.attachShadow({ mode: "open" });
  // Unlike a style element, a constructed sheet is not subject to the page's security policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
  root.append(
    element(
      "section",
      { lang: "en", ariaLabel: "Suggested for you" },
      line("Suggested for you", ""),
      ...summary,
      element("div", {}, ...buttons, toggle),
      why,
    ),
  );
  return panel;
}

// A modal banner keeps Tab among the controls that it knows of, which the panel's are not.
function includePanelInTabOrder(event) {
  const modal = event.key === "Tab" && event.target.closest?.("[aria-modal=true]");
  if (!modal || !modal.querySelector(PANEL)) return;
  const controls = "a[href], button, input, select, textarea, summary, [tabindex]";
  const stops = [...modal.querySelectorAll(`${controls}, ${PANEL}`)]
    .flatMap((node) => [...(node.shadowRoot?.querySelectorAll(controls) ?? [node])])
    .filter((node) => node.tabIndex >= 0 && !node.disabled && node.getClientRects().length);
  const at = stops.indexOf(event.composedPath()[0]);
  const next = event.shiftKey ? Math.max(at, 0) - 1 : at + 1;
  event.preventDefault();
  event.stopPropagation();
  stops.at(next % stops.length).focus();
}
