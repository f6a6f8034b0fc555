// Keeps the platform's consent record and the service in step. Refusals travel both ways; by
// itself the script only ever turns a switch off. What it must remember is a note in that record:
//   revision, shownAt   the policy that the person saw, and when they were shown it
//   allowedAt           when the oldest of their allows was given
//   digest              of the switches that are on, by which a save that we did not see shows
//   unsent              the save that the service has yet to hear of
//   checkedAt, stamp    when the allows were last checked, and their token's stamp then
//   ask, isAsking       the switches that are off until confirmed, and whether to open the banner

// How long after its cause a save may come; c15t saves asynchronously.
const CAUSE_MS = 1000;
const otherTabs = new BroadcastChannel(NOTE);

let platform, banner;
let note = {};
// What a save would now be due to: {by: "person", "check" or "tab", at}, and how a person chose.
let cause = {};
// The digest of the record that this tab's library has in memory.
let loaded;
let syncing = Promise.resolve();

const namesOn = (states) => Object.keys(states).filter((name) => states[name]);
const digestOf = (record) =>
  record && [...namesOn(record.states).sort().join()].reduce((sum, char) => (sum * 31 + char.charCodeAt()) | 0, 0);
const language = () => options.language ?? banner.language();

function saveFor(by, changes, rest) {
  cause = { by, at: performance.now() };
  return banner.write(changes, rest);
}

// The stored record, once this tab has caught up with it. A library that went on with its own
// older copy would write that back over another tab's refusal.
function currentRecord() {
  const record = banner.stored();
  note = record ? (record.note ?? note) : {};
  if (record?.stands && digestOf(record) !== loaded) {
    loaded = digestOf(record);
    saveFor("tab", {}, record.states);
  }
  return record;
}

function amend(changes) {
  const record = currentRecord();
  note = { ...note, ...changes };
  if (record) banner.keep(note);
}

// A save by the site's code, or made while this script was not there. Only its refusals count.
function noteUnseenSave(record) {
  const at = record.at || Date.now();
  const ask = note.ask?.filter((name) => !record.states[name]);
  amend({ shownAt: at, allowedAt: at, ...note, ask, digest: digestOf(record), unsent: { at } });
}

function saved() {
  const { by, shown, only, allowedAt, ...how } = performance.now() - cause.at < CAUSE_MS ? cause : {};
  const record = banner.stored();
  cause = {};
  const digest = (loaded = digestOf(record));
  if (!record) return;
  // Klaro has just dropped the note, and cookieconsent may have put back an older one.
  banner.keep(note);
  if (by === "person") {
    const at = Date.now();
    const method = how.method ?? methodByOutcome(record.states);
    const unsent = { ...how, at, method, subject: person?.subject };
    // An answer on a few switches must not take the place of refusals that are still waiting.
    if (!note.unsent) unsent.only = only;
    amend({ ...shown, allowedAt: allowedAt ?? at, digest, unsent, ask: [], isAsking: false });
    forgetReplies();
    inTurn(() => deliver(true));
  } else if (by === "check") amend({ digest });
  else if (digest !== note.digest) noteUnseenSave(record);
  else return;
  otherTabs.postMessage(0);
}

function methodByOutcome(states) {
  const outcomes = new Set(banner.switches().filter((name) => name in states).map((name) => states[name]));
  return outcomes.size > 1 ? "custom" : outcomes.has(true) ? "accept_all" : "reject_all";
}

// The switches that the person left off. One that lapsed, or that the platform reset, is not one.
function refusalsIn(record) {
  if (!record || digestOf(record) !== note.digest) return [];
  return banner.switches().filter((name) => record.states[name] === false && !note.ask?.includes(name));
}

async function deliver(isJustMade) {
  if (!note.unsent) return;
  if (isChild()) return amend({ unsent: undefined });
  await identify();
  const record = currentRecord();
  if (!note.unsent) return;
  if (!person) return amend({ unsent: { ...note.unsent, isStranger: true } });
  const { at, subject, only, method, surface, advice_shown } = note.unsent;
  // Whoever signs in later need not be who gave these allows.
  const isTheirs = isJustMade || (subject && subject === person.subject);
  const allows = isTheirs && digestOf(record) === note.digest ? banner.switches().filter((name) => record.states[name]) : [];
  const names = [...refusalsIn(record), ...allows].filter((name) => only?.includes(name) ?? true);
  const reply = names.length && await request("decisions", { format: platform.format }, {
    switches: statesOf(names, (name) => record.states[name]),
    method,
    surface,
    advice_shown,
    gpc,
    at: new Date(at),
    sent_at: new Date(),
    ...(method && { policy_revision: note.revision, shown_at: new Date(note.shownAt) }),
  }).catch((error) => {
    // Sending it again would not help.
    if (error.status !== 422) throw error;
    warn(error);
  });
  currentRecord();
  if (note.unsent?.at === at) amend({ unsent: undefined });
  // An allow that the service did not take must not stay on until tomorrow's check.
  if (reply?.left_out && allows.length) {
    amend({ checkedAt: undefined });
    await check();
  }
}

// Which allows have lapsed. The request names no time unless the revision is unknown: the moment
// of a consent would tell one stranger from all others.
function fetchLapses() {
  const seen = note.revision === undefined ? { at: new Date(note.shownAt).toJSON() } : { policy_revision: note.revision ?? 0 };
  return request("lapses", { format: platform.format, language: language(), ...seen });
}

// Why this browser's allow on a switch has lapsed, if it has.
function lapseOf(reply, name) {
  const { lapses } = reply.switches.find((one) => one.name === name) ?? {};
  const covers = ({ after, before }) => !(note.shownAt < Date.parse(after) || note.shownAt >= Date.parse(before));
  const isOld = Date.now() - note.allowedAt > reply.allow_days * DAY_MS;
  return lapses && (lapses.find(covers) ?? (isOld && { reasons: [reply.words.aged] }));
}

async function check() {
  // A token ends in a stamp that changes with its person's choices, and with the site.
  const stamp = (await identify())?.token.split("~")[1];
  const isRecent = Math.abs(Date.now() - note.checkedAt) < DAY_MS && stamp === note.stamp;
  if (isRecent && !(note.isAsking && !replies.lapses)) return;
  const { shownAt, ask: asked } = note;
  delete replies.lapses;
  const reply = await replyOf("lapses");
  const record = currentRecord();
  // Unless the person has chosen anew meanwhile.
  if (!record?.stands || note.shownAt !== shownAt) return;
  const on = namesOn(record.states);
  const lapsed = on.filter((name) => lapseOf(reply, name));
  const ask = reply.switches
    .filter(({ name, refused }) => !refused && (lapsed.includes(name) || asked?.includes(name)))
    .map(({ name }) => name);
  const off = reply.switches
    .filter(({ name, refused }) => on.includes(name) && (refused || ask.includes(name)))
    .map(({ name }) => name);
  // The note comes first, since a platform may reload the page as it saves.
  amend({ checkedAt: Date.now(), stamp, revision: reply.allowed_under, ask, isAsking: ask.length > 0 });
  if (off.length) await saveFor("check", statesOf(off, () => false), record.states);
  if (ask.length) banner.open();
  if (asked?.length || ask.length) redraw();
}

// Someone who has refused everything, and whose refusal has arrived, costs no request.
async function sync() {
  const record = currentRecord();
  if (!record) return;
  if (record.stands && digestOf(record) !== note.digest) noteUnseenSave(record);
  const hasAllows = record.stands && (namesOn(record.states).length || note.ask?.length);
  if (hasAllows || !note.unsent?.isStranger) await deliver();
  if (hasAllows) await check();
}

const inTurn = (task) => (syncing = syncing.then(task).catch(warn));

// The person may have been to the preference centre, or signed in.
function syncAnew() {
  identity = null;
  if (banner && !document.hidden) inTurn(sync);
}

function connect() {
  for (platform of PLATFORMS) {
    banner = platform.connect(() => {
      // An error here must not break off the platform's save.
      try {
        saved();
      } catch (error) {
        warn(error);
      }
    });
    if (banner) break;
  }
  if (!banner) return;
  loaded = digestOf(banner.stored());
  inTurn(sync);
  otherTabs.onmessage = () => {
    const wasAsking = note.ask?.length;
    currentRecord();
    forgetReplies();
    if (wasAsking) redraw();
  };
  addEventListener("online", syncAnew);
  addEventListener("visibilitychange", syncAnew);
}
