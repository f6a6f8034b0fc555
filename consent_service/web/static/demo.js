// The shop's own code. The suggestions come from consent.js.
const page = document.documentElement;
const dark = matchMedia("(prefers-color-scheme: dark)");
const followScheme = () => page.classList.toggle("cc--darkmode", dark.matches);
dark.addEventListener("change", followScheme);
followScheme();

function showWhatIsOn() {
  for (const item of document.querySelectorAll(".now [data-category]")) {
    const isOn = CookieConsent.acceptedCategory(item.dataset.category);
    item.querySelector("[data-on]").hidden = !isOn;
    item.querySelector("[data-off]").hidden = isOn;
  }
}

const config = await fetch(`banner.json?language=${page.lang}`).then((reply) => reply.json());
await CookieConsent.run({ ...config, onConsent: showWhatIsOn, onChange: showWhatIsOn });

// What was allowed before Global Privacy Control was turned on is no longer on offer.
const accepted = CookieConsent.getUserPreferences().acceptedCategories;
const offered = accepted.filter((name) => name in config.categories);
if (offered.length < accepted.length) CookieConsent.acceptCategory(offered);

// After each step of the tour, show its effect even to someone who has already chosen.
const address = new URL(location);
if (address.searchParams.has("after")) CookieConsent.show(true);
address.searchParams.delete("after");
history.replaceState(null, "", address);

document.getElementById("policy").addEventListener("submit", ({ submitter }) => {
  submitter.textContent = submitter.dataset.waiting;
});
document.getElementById("forget").addEventListener("submit", () => {
  CookieConsent.eraseCookies(/^demo_consent/);
});
