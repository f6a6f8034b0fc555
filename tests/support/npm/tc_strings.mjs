// A TC string for each dialog, as IAB's library writes it.
import { readFileSync } from "node:fs";
import { GVL, PurposeRestriction, TCModel, TCString } from "@iabtechlabtcf/core";

const { list, dialogs } = JSON.parse(readFileSync(0, "utf8"));
const strings = dialogs.map((dialog) => {
  const gvl = new GVL(structuredClone(list));
  gvl.narrowVendorsTo(dialog.shown);
  const model = Object.assign(new TCModel(gvl), { cmpId: 2, isServiceSpecific: true });
  model.vendorsDisclosed.set(dialog.shown);
  model.purposeConsents.set(dialog.purposes ?? []);
  model.purposeLegitimateInterests.set(dialog.interests ?? []);
  model.vendorConsents.set(dialog.vendors ?? []);
  model.vendorLegitimateInterests.set(dialog.vendor_interests ?? []);
  for (const [purpose, type, vendor] of dialog.restrictions ?? []) {
    model.publisherRestrictions.add(vendor, new PurposeRestriction(purpose, type));
  }
  return TCString.encode(model, { segments: ["core", "vendorsDisclosed", "publisherTC"] });
});
console.log(JSON.stringify(strings));
