// GPP strings as IAB's library writes them: for each US section, each of the given fields turned
// on alone, with every other field of one number set against it.
import { readFileSync } from "node:fs";
import { GppModel, Sections } from "@iabgpp/cmpapi";

const fields = JSON.parse(readFileSync(0, "utf8"));
const cases = [];
for (const [id, section] of Sections.SECTION_ID_NAME_MAP) {
  if (id < 7) continue;
  for (const version of id === 7 ? [1, 2] : [null]) {
    for (const on of [null, ...fields]) {
      const model = new GppModel();
      model.setFieldValue(section, "SaleOptOut", 2);
      if (on && !model.hasField(section, on)) continue;
      for (const name of Object.keys(model.getSection(section))) {
        if (name.endsWith("Notice")) model.setFieldValue(section, name, 1);
        if (name.endsWith("OptOut")) model.setFieldValue(section, name, name === on ? 1 : 2);
      }
      if (on === "Gpc") model.setFieldValue(section, on, true);
      if (version) model.setFieldValue(section, "Version", version);
      if (model.hasField(section, "SensitiveDataConsentSegmentIncluded")) {
        model.setFieldValue(section, "SensitiveDataProcessing", [1, 2, 1, 2, 1, 2, 1, 2]);
      }
      const alone = model.encode();
      // Other sections around it, so that the header has gaps and a range.
      model.setFieldValue("tcfcav1", "CmpId", 2);
      model.setFieldValue("tcfeuv2", "CmpId", 2);
      model.setFieldValue("uspv1", "OptOutSale", "N");
      cases.push({ id, on, strings: [alone, model.encode()] });
    }
  }
}
console.log(JSON.stringify(cases));
