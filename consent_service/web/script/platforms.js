// Each platform names the dialogs that take a panel, with their `reject` button if it is sure to
// stay in view, and in `buttons` those whose method their outcome does not tell.
// Once a dialog is open, `connect` gives:
//   read()      {switch: boolean} for the optional switches that the person can see
//   write(on)   saves exactly the switches in the set `on`, as the platform's Save button would
// `connect` calls `saved` after each save that may be the person's.

const klaro = {
  format: "klaro",
  places: [
    { dialog: ".cookie-notice", before: ".cn-ok", reject: ".cn-decline" },
    { dialog: ".cm-klaro", before: ".cm-body > *" },
  ],
  // The notice's OK takes the site's defaults, which may leave some off.
  buttons: { accept_all: ".cm-btn-accept-all, .cn-ok .cm-btn-success", custom: ".cm-btn-accept" },
  library: () => window.klaro,
  connect(library, saved) {
    let config;
    library.addEventListener("render", (rendered) => void (config = rendered));
    const manager = library.getManager(config);
    manager.watch({ update: (_, event) => event === "saveConsents" && saved() });
    // Klaro's own buttons leave contextual services alone, so theirs is no choice made here.
    const optional = manager.config.services
      .filter((one) => !(one.required ?? manager.config.required) && !one.contextualConsentOnly)
      .map((one) => one.name);
    return {
      read: () => Object.fromEntries(optional.map((name) => [name, !!manager.getConsent(name)])),
      write(on) {
        for (const name of optional) manager.updateConsent(name, on.has(name));
        manager.saveAndApplyConsents("save");
      },
    };
  },
};

const cookieconsent = {
  format: "cookieconsent",
  places: [
    { dialog: "#cc-main .cm", inside: ".cm__texts", reject: "[data-role=necessary]", margin: "0 1.3rem" },
    { dialog: "#cc-main .pm", before: ".pm__body > *", reject: "[data-role=necessary]" },
  ],
  buttons: { custom: "[data-role=save]" },
  library: () => window.CookieConsent,
  connect(library, saved) {
    // onChange fires neither for the first choice nor for one that is confirmed as it stood.
    const saveButton = "#cc-main :is([data-role]:not([data-role=show]), .cm__btn--close)";
    addEventListener("click", ({ target }) => target.closest?.(saveButton) && saved());
    const optional = Object.entries(library.getConfig("categories"))
      .filter(([, category]) => !category.readOnly)
      .map(([name, category]) => [name, Object.keys(category.services ?? {})]);

    // acceptCategory takes every service, and acceptService saves at each call and brings back
    // the categories that are on by default. Only the preferences' toggles set a part at once.
    function saveThroughToggles(whole, on) {
      library.showPreferences();
      for (const toggle of document.querySelectorAll("#cc-main .section__toggle:enabled")) {
        const { category } = toggle.dataset;
        const wanted = category
          ? whole.includes(category) || on.has(`${category}/${toggle.value}`)
          : whole.includes(toggle.value);
        toggle.checked = !wanted;
        toggle.click();
      }
      library.acceptCategory();
    }

    return {
      read() {
        const states = {};
        for (const [name, services] of optional) {
          const accepted = services.map((service) => library.acceptedService(service, name));
          services.forEach((service, index) => (states[`${name}/${service}`] = accepted[index]));
          // A category accepted in part says nothing of the whole.
          states[name] = new Set(accepted).size > 1 ? null : library.acceptedCategory(name);
        }
        return states;
      },
      write(on) {
        const wanted = (name, services) => services.filter((one) => on.has(`${name}/${one}`)).length;
        const whole = optional
          .filter(([name, all]) => on.has(name) || (all.length && wanted(name, all) === all.length))
          .map(([name]) => name);
        const partial = optional.some(([name, all]) => wanted(name, all) && !whole.includes(name));
        const hasToggles = "#cc-main :is(.pm, [data-role=show]), [data-cc=show-preferencesModal]";
        if (partial && document.querySelector(hasToggles)) saveThroughToggles(whole, on);
        else library.acceptCategory(whole);
        library.hidePreferences();
        library.hide();
        saved();
      },
    };
  },
};

const part = (name) => `[data-testid=consent-${name}]`;
const c15t = {
  format: "c15t",
  places: [
    { dialog: part("banner-card"), inside: part("banner-header"), reject: part("banner-reject-button") },
    { dialog: part("widget-root"), before: ":scope > *", mustScroll: part("dialog-card") },
    // Without @c15t/react, a site draws its own banner and marks it.
    {
      dialog: "[data-consent-banner]",
      before: ":scope > :is(button, :has(button))",
      reject: "[data-consent-reject]",
    },
  ],
  buttons: { custom: part("widget-footer-save-button") },
  library: () => window.c15tStore,
  connect(store, saved) {
    // onConsentSet also fires for defaults, and onConsentChanged not for a first refusal.
    store.subscribe(({ consentInfo }, before) => {
      if (consentInfo && consentInfo.time !== before.consentInfo?.time) saved();
    });
    return {
      read() {
        // A hidden category reads false without having been refused.
        const { consents, getDisplayedConsents } = store.getState();
        const shown = getDisplayedConsents().filter((type) => !type.disabled);
        return Object.fromEntries(shown.map(({ name }) => [name, consents[name]]));
      },
      write(on) {
        // setConsent would save after each category.
        const { consentTypes, setSelectedConsent, saveConsents } = store.getState();
        for (const { name } of consentTypes) setSelectedConsent(name, on.has(name));
        saveConsents("custom");
      },
    };
  },
};

const PLATFORMS = [klaro, cookieconsent, c15t];
